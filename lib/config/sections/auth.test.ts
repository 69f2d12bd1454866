import { expect, test } from 'vitest';
import { loadText, refusalOf } from '../testing/load-text';

const oidc = (keys) => `auth:\n  oidc: {issuer: id.example.com, clientId: bl, ${keys}}`;

test('only the word none turns sign-in off', () => {
  expect(loadText('auth: None').auth).toBe('none');
  expect(loadText('auth:').auth).toBeUndefined();
  expect(
    loadText('auth: none', { env: { BRAKELIGHT_PASSWORD: 'long enough' } }).auth,
  ).toMatchObject({ password: 'long enough' });
});

test('secrets are read as people save them, and masked', () => {
  const { auth, secrets } = loadText(
    'auth:\n  passwordFile: password\n  tokens: ["${TOKEN}", 0123]\n  tokensFile: tokens',
    {
      env: { TOKEN: 'Bearer one\n' },
      files: { password: '\uFEFFlong enough \r\n', tokens: '# CI\r\ntwo\r\n\r\nthree\r\n' },
    },
  );
  expect(auth).toMatchObject({ password: 'long enough', tokens: ['one', '0123', 'two', 'three'] });
  expect(secrets).toEqual(expect.arrayContaining([auth.password, ...auth.tokens]));
});

test('a provider is read as people paste it', () => {
  const { auth } = loadText(`auth:
  trustedProxies: 10.0.0.0/8, ::1
  oidc:
    issuer: https://id.example.com/realms/ops/.well-known/openid-configuration
    clientId: brakelight
    scopes: email groups
    allow:
      emails: A@example.com, b@example.com
      domains: ["@Example.org"]
      groups: cn=sre,dc=example`);
  expect(auth.trustedProxies.map(({ prefixBits }) => prefixBits)).toEqual([8, 128]);
  expect(auth.oidc).toMatchObject({
    issuer: 'https://id.example.com/realms/ops',
    scopes: ['openid', 'email', 'groups'],
    allow: {
      emails: ['a@example.com', 'b@example.com'],
      domains: ['example.org'],
      groups: ['cn=sre,dc=example'],
    },
  });
});

test.each([
  ['auth: false', 'auth: none'],
  ['auth: {}', 'no way to sign in'],
  ['auth:\n  password:', 'no way to sign in'],
  ['auth:\n  tokens: []', 'no way to sign in'],
  ['auth:\n  tokens: [""]', 'auth.tokens[0]: This is empty'],
  ['auth:\n  tokens: one, two', 'Give several as a list'],
  ['auth:\n  token: one', 'Did you mean tokens?'],
  ['auth:\n  password: short', 'config.yml:2: auth.password: A password is one line of 8'],
  ['auth: {tokens: a, trustedProxies: 10.0.0.0/33}', 'not an IP address or a range'],
  [oidc(''), 'Say who may sign in'],
  [oidc('allow: {emails: "*@example.com"}'), 'goes under domains'],
  [oidc('allow: {domains: "*.example.com"}'), 'List each subdomain'],
  [oidc('allow: {groups: sre}').replace('id.', 'http://id.'), 'must use https://'],
])('%j is refused', (yaml, cause) => expect(refusalOf(() => loadText(yaml))).toContain(cause));
