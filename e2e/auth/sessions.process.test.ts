import { expect } from 'vitest';
import { SOON, test } from '@/e2e/process/support/fixtures';
import { cookieFrom, postPassword, send } from '@/lib/auth/testing/send';
import { startPostgres } from '@/lib/store/testing/postgres-server';

const PASSWORD = 'correct horse battery';

test('an address that others can reach is refused without sign-in', async ({ bed }) => {
  const { code, stderr } = await bed.run(['serve', '--host', '0.0.0.0']);
  expect(code).toBe(2);
  expect(stderr).toMatch(/^.*needs sign-in.*auth: none.*\n$/);
});

test('a session and its end hold in every process, through a restart and an outage', async ({
  bed,
}) => {
  const postgres = await startPostgres();
  bed.onClose(() => postgres.stop());
  const env = { DATABASE_URL: postgres.url, BRAKELIGHT_PASSWORD: PASSWORD };
  const web = () => bed.start(['web'], { env });
  const status = async ({ url }, headers) =>
    (await send(url, '/api/v1/clusters', { headers })).status;
  const signIn = async ({ url }) => cookieFrom(await postPassword(url, PASSWORD));

  const [first, second] = await Promise.all([web(), web()]);
  const [kept, ended] = [await signIn(first), await signIn(first)];
  expect([await status(second), await status(second, ended)]).toEqual([401, 200]);

  await send(first.url, '/sign-out', { method: 'POST', headers: ended });
  expect(await status(first, ended)).toBe(401);
  await expect.poll(() => status(second, ended), SOON).toBe(401);

  const { stdout } = await first.stop();
  expect(stdout).toContain('Signed in');
  expect(stdout).not.toContain(PASSWORD);
  const restarted = await web();
  expect([await status(restarted, kept), await status(restarted, ended)]).toEqual([200, 401]);

  await postgres.crash();
  expect([await status(second, kept), await status(second, ended)]).toEqual([503, 401]);
  const page = await send(second.url, '/clusters', { headers: await signIn(second) });
  expect(page.body).toContain('The database is not answering');
});
