import { expect, onTestFinished, test } from 'vitest';
import { SILENT } from '@/lib/store/testing/places';
import { openSessions, providerCredential } from './sessions';
import { signInWith } from './testing/gated-server';

const OIDC = {
  issuer: 'https://id.example.com',
  clientId: 'brakelight',
  clientSecret: null,
  allow: { emails: ['ann@example.com', 'bo@example.com'], domains: [], groups: [] },
  groupsClaim: 'groups',
  requireVerifiedEmail: false,
};
const ANN = { name: 'ann@example.com', method: 'oidc' };

async function sessionsUnder(oidc) {
  const surroundings = { key: 'k'.repeat(43), records: { ended: async () => [] }, logger: SILENT };
  const sessions = await openSessions(signInWith({ oidc }), surroundings);
  onTestFinished(sessions.stop);
  return sessions;
}

test.each([
  [{ label: 'Our provider' }, ANN],
  [{ allow: { ...OIDC.allow, emails: ['bo@example.com'] } }, null],
  [{ requireVerifiedEmail: true }, null],
  [{ groupsClaim: 'roles' }, null],
])("after the change %j, a provider's session is that of %j", async (change, viewer) => {
  const headers = new Headers();
  const response = { appendHeader: (_, cookie) => headers.set('cookie', cookie) };
  const admission = { viewer: ANN, credential: providerCredential(OIDC) };
  await (await sessionsUnder(OIDC)).begin({ response }, admission, '127.0.0.1');

  const later = await sessionsUnder({ ...OIDC, ...change });
  expect(await later.viewerOf(headers)).toEqual(viewer);
});
