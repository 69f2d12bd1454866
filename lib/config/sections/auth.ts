import { isIP } from 'node:net';
import { z } from 'zod';
import { type AuthSettings, secretIn, type Token } from '@/lib/model/auth-settings';
import { choiceForm } from '../forms/choice';
import { type FileForms, secretOf } from '../forms/file-forms';
import { checked, listForm, quoted, Refusal, text, textForm, wordsForm } from '../forms/form';
import { durationForm } from '../forms/quantities';
import { oidcSection } from './oidc';

const PASSWORD_LENGTH = { least: 8, most: 1024 };
export const WAYS = 'Give password, oidc or tokens; or write `auth: none` to let everyone in.';

function parseToken(line: string): string {
  const token = line.trim().replace(/^Bearer +/i, '');
  if (/^[!-~]+$/.test(token) && !token.includes(',')) return token;
  throw new Refusal('A token is ASCII, without spaces or commas. Give several as a list.');
}

function checkPassword(written: string): string {
  const password = written.trim();
  const { least, most } = PASSWORD_LENGTH;
  if (password.length >= least && password.length <= most && !/[\r\n]/.test(password)) {
    return password;
  }
  throw new Refusal(`A password is one line of ${least} to ${most} characters.`);
}

function parseSubnet(word: string) {
  const [, address = '', bits] = /^([^/%]+)(?:\/(\d+))?$/.exec(word) ?? [];
  const allBits = isIP(address) === 6 ? 128 : 32;
  const prefixBits = Number(bits ?? allBits);
  if (isIP(address) && prefixBits <= allBits) return { address, prefixBits };
  throw new Refusal(`${quoted(word)} is not an IP address or a range, such as 10.0.0.0/8.`);
}

const passwordIn = (forms: FileForms) =>
  checked((written: string) => forms.keep(checkPassword(written)));

export const passwordFileForm = (forms: FileForms) => forms.secretFile.transform(passwordIn(forms));

const tokenForm = (forms: FileForms) => textForm((token) => forms.keep(parseToken(token)));

export const plainTokensForm = (forms: FileForms) =>
  listForm(tokenForm(forms).transform((token) => [token]));

function refuseTwoRoles(tokens: Token[]): Token[] {
  const roleOf = (entry: Token) => (typeof entry === 'string' ? 'operator' : entry.role);
  const index = tokens.findIndex((entry, at) =>
    tokens
      .slice(0, at)
      .some((other) => secretIn(other) === secretIn(entry) && roleOf(other) !== roleOf(entry)),
  );
  if (index < 0) return tokens;
  throw new Refusal('This token is listed twice, with different roles.', [index]);
}

export function tokensForm(forms: FileForms) {
  const entry = z.strictObject({
    name: text.max(100).optional().describe('Who it is, in the log and beside a silence.'),
    token: tokenForm(forms).describe('The token. It may also stand alone, without these keys.'),
    role: choiceForm(['operator', 'viewer'])
      .prefault('operator')
      .describe('`operator`, or `viewer`, who sees everything and changes nothing.'),
  });
  function asEntry(value: unknown) {
    if (typeof value !== 'string') return value;
    if (!value.trim()) throw new Refusal('This is empty.');
    return { token: parseToken(value) };
  }
  return listForm(
    z
      .preprocess(checked(asEntry), entry)
      .transform((each): Token[] => [each.name || each.role === 'viewer' ? each : each.token])
      .meta({ type: ['object', 'string'] }),
  ).transform(checked(refuseTwoRoles));
}

export const tokensFileForm = (forms: FileForms) =>
  forms.secretFile.transform(
    checked((lines) =>
      lines
        .split('\n')
        .filter((line) => !/^\s*(#|$)/.test(line))
        .map((line) => forms.keep(parseToken(line))),
    ),
  );

function signInKeys(forms: FileForms) {
  return z.strictObject({
    password: forms.secret
      .transform(passwordIn(forms))
      .optional()
      .describe('One password for the whole team, of 8 characters or more.'),
    passwordFile: passwordFileForm(forms).optional().describe('The same, read from a file.'),
    tokens: tokensForm(forms)
      .optional()
      .describe('For scripts, which send one as `Authorization: Bearer …`.'),
    tokensFile: tokensFileForm(forms)
      .optional()
      .describe('More tokens, one on each line of a file.'),
    oidc: oidcSection(forms).optional().describe('Sign-in through an OpenID Connect provider.'),
    sessionLength: durationForm('1m', '90d')
      .prefault('7d')
      .describe('How long a browser stays signed in.'),
    trustedProxies: wordsForm(parseSubnet)
      .optional()
      .describe('Addresses or ranges of the proxies whose `X-Forwarded-For` is believed.'),
  });
}

/** The word `none`, or a section. `withTeamSignIn` checks that there is a way in. */
export function authSection(forms: FileForms) {
  // Kept apart from the section, so that no mistake inside one can come to mean `none`.
  let saysNone = false;
  function readWord(value: unknown): unknown {
    saysNone = typeof value === 'string' && value.trim().toLowerCase() === 'none';
    if (saysNone) return {};
    if (typeof value === 'string') throw new Refusal(`This must be a section. ${WAYS}`);
    return value;
  }
  return z
    .preprocess(checked(readWord), signInKeys(forms))
    .transform(
      checked((auth): AuthSettings => {
        if (saysNone) return 'none';
        const { oidc = null, sessionLength, trustedProxies = [] } = auth;
        const password = secretOf(auth, 'password') ?? null;
        const tokens = [...(auth.tokens ?? []), ...(auth.tokensFile ?? [])];
        return { password, tokens, teamTokens: [], oidc, sessionMs: sessionLength, trustedProxies };
      }),
    )
    .meta({ type: ['object', 'string'] });
}
