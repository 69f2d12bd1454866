import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { signMskToken } from './msk-token';

const SECRET = 'made-up-secret';
const settings = { mechanism: 'aws-msk-iam', region: 'eu-west-1' };

// Static credentials only, so that signing contacts nothing.
beforeAll(async () => {
  const dir = await mkdtemp(join(tmpdir(), 'brakelight-aws-'));
  const file = join(dir, 'credentials');
  await writeFile(file, `[ops]\naws_access_key_id=FROMFILE\naws_secret_access_key=${SECRET}\n`);
  for (const name of Object.keys(process.env)) {
    if (name.startsWith('AWS_')) vi.stubEnv(name, undefined);
  }
  vi.stubEnv('AWS_EC2_METADATA_DISABLED', 'true');
  vi.stubEnv('AWS_SHARED_CREDENTIALS_FILE', file);
  vi.stubEnv('AWS_CONFIG_FILE', join(dir, 'config'));
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'FROMENV');
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', SECRET);
  return () => rm(dir, { recursive: true });
});

test.each([
  [undefined, 'FROMENV'],
  ['ops', 'FROMFILE'],
])('with the profile %s, signs a request to connect as %s', async (profile, keyId) => {
  const { value, lifetimeMs } = await signMskToken({ ...settings, profile });
  const url = new URL(Buffer.from(value, 'base64url').toString());
  expect(url.host).toBe('kafka.eu-west-1.amazonaws.com');
  expect(url.searchParams.get('Action')).toBe('kafka-cluster:Connect');
  expect(url.searchParams.get('X-Amz-Credential')).toMatch(`${keyId}/`);
  expect(url.href).not.toContain(SECRET);
  expect(Math.round(lifetimeMs / 60_000)).toBe(15);
});

test('names a profile that does not exist', async () => {
  await expect(signMskToken({ ...settings, profile: 'typo' })).rejects.toMatchObject({
    code: 'authentication',
    message: expect.stringContaining('the profile typo'),
  });
});
