import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { isLoopbackName, type OidcSettings } from '@/lib/model/auth-settings';
import { parseWebAddress } from '../forms/addresses';
import { choiceForm } from '../forms/choice';
import { type FileForms, secretOf } from '../forms/file-forms';
import {
  checked,
  listForm,
  quoted,
  Refusal,
  switchForm,
  text,
  textForm,
  wordsForm,
} from '../forms/form';
import { durationForm } from '../forms/quantities';

const DOMAIN = /^[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)*$/u;

function parseIssuer(value: string): string {
  const url = parseWebAddress(value, 'https');
  if (url.username || url.password || url.search) {
    throw new Refusal('An issuer has no credentials and no query.');
  }
  if (url.protocol === 'http:' && !isLoopbackName(url.hostname)) {
    throw new Refusal(`${quoted(value)} must use https://, as it is not on this machine.`);
  }
  return url.href.replace(/\/\.well-known\/openid-configuration\/?$/, '');
}

function parseEmail(word: string): string {
  if (/^[^@*<>]+@[^@*<>]+$/.test(word)) return word.toLowerCase();
  throw new Refusal(
    `${JSON.stringify(word)} is not one email address. A whole domain goes under domains.`,
  );
}

function parseDomain(word: string): string {
  const domain = word.replace(/^\*?@/, '').toLowerCase();
  if (DOMAIN.test(domain)) return domain;
  throw new Refusal(
    `${JSON.stringify(word)} is not a domain, such as example.com. List each subdomain by itself.`,
  );
}

const peopleSection = z
  .strictObject({
    emails: wordsForm(parseEmail).optional().describe('These addresses.'),
    domains: wordsForm(parseDomain)
      .optional()
      .describe('Every address at these domains, but not at their subdomains.'),
    // Not split at commas: an LDAP group's name holds them.
    groups: listForm(textForm((group) => [group]))
      .optional()
      .describe('Members of these groups, spelt as the provider sends them.'),
  })
  .transform(({ emails = [], domains = [], groups = [] }) => ({ emails, domains, groups }));

export const oidcSection = (forms: FileForms) =>
  z
    .strictObject({
      issuer: textForm(parseIssuer).describe("The provider's issuer URL."),
      clientId: text.describe('As registered with the provider.'),
      clientSecret: forms.secret.optional().describe('Leave it out for a public client.'),
      clientSecretFile: forms.secretFile.optional(),
      clientAuth: choiceForm(['post', 'basic'])
        .prefault('post')
        .describe('How the secret is sent: `post` or `basic`.'),
      allow: peopleSection
        .prefault({})
        .describe('Who signs in as an operator. One match is enough.'),
      viewers: peopleSection
        .prefault({})
        .describe('Who else signs in, to see everything and change nothing.'),
      groupsClaim: text
        .prefault('groups')
        .describe('The claim that lists groups. Dots lead into a nested one.'),
      scopes: wordsForm(String)
        .optional()
        .describe(
          'If not set, `openid email profile`, with `offline_access` and `groups` where needed and offered.',
        ),
      requireVerifiedEmail: switchForm
        .prefault(true)
        .describe('`false` accepts an address that the provider does not mark as verified.'),
      recheckWithin: durationForm('1m', '90d')
        .prefault('1h')
        .describe(
          'How soon someone loses access who is disabled at the provider, or leaves a group.',
        ),
      label: text.prefault('single sign-on').describe('The button reads "Sign in with" and this.'),
    })
    .transform(
      checked(
        ({ clientSecret, clientSecretFile, scopes, recheckWithin, ...rest }): OidcSettings => ({
          ...rest,
          recheckWithinMs: recheckWithin,
          clientSecret: secretOf({ clientSecret, clientSecretFile }, 'clientSecret') ?? null,
          scopes: scopes ? uniq(['openid', ...scopes]) : null,
        }),
      ),
    );
