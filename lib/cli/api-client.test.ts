import { afterEach, expect, it, vi } from 'vitest';
import { clusterNames } from './api-client';

afterEach(() => vi.unstubAllGlobals());

it.each([
  [401, { error: { message: 'Sign in.' } }, 'Set BRAKELIGHT_TOKEN'],
  [403, 'a proxy’s page', 'Set BRAKELIGHT_TOKEN'],
  [403, { error: { message: 'Use localhost.' } }, 'Use localhost.'],
])('explains a %i with %j', async (status, body, advice) => {
  vi.stubGlobal('fetch', async () => Response.json(body, { status }));
  await expect(clusterNames({ server: new URL('http://127.0.0.1') })).rejects.toThrow(advice);
});
