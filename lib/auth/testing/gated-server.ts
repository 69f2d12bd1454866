import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import type { SignInSettings } from '@/lib/model/auth-settings';
import { DAY_MS } from '@/lib/model/time-range';
import type { SessionRecords } from '@/lib/store/session-records';
import { openGate } from '../gate';
import type { Site } from '../site';

export const PASSWORD = 'correct horse ü';

export const signInWith = (settings: Partial<SignInSettings> = {}): SignInSettings => ({
  password: PASSWORD,
  tokens: [],
  teamTokens: [],
  oidc: null,
  sessionMs: DAY_MS,
  trustedProxies: [],
  ...settings,
});

/** Enough for passwords and tokens, in one process. */
const NO_RECORDS = {
  agreeOnKey: async () => 'k'.repeat(43),
  end: async () => {},
  ended: async () => [],
  adopt: async () => {},
  terms: async () => new Map(),
} as unknown as SessionRecords;

/** The gate before a page that names its viewer. It listens on loopback, whatever `site` claims. */
export async function gatedServer(site: Partial<Site>, records = NO_RECORDS): Promise<string> {
  const quiet = () => undefined;
  const gate = await openGate(
    { host: '127.0.0.1', address: '127.0.0.1', ...site },
    {
      records,
      logger: { info: quiet, warn: quiet, error: quiet },
      development: false,
    },
  );
  const server = createServer(
    gate.guard(async ({ headers }, response) => {
      const viewer = await gate.access.signIn?.identify(
        new Headers(headers as Record<string, string>),
      );
      if (viewer) response.setHeader('x-role', [viewer.role, ...viewer.memberOf].join(' '));
      response.end(viewer?.name ?? 'nobody');
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => gate.stop().then(() => void server.close()));
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
