import { createHmac, randomUUID, scrypt, type ScryptOptions } from 'node:crypto';
import { promisify } from 'node:util';
import { isEqual } from 'es-toolkit';
import pLimit from 'p-limit';
import type { OidcSettings, SignInSettings } from '@/lib/model/auth-settings';
import type { SessionRecords } from '@/lib/store/session-records';
import { keepInSync } from './syncing';
import { secretsIn } from './tokens';

interface Term {
  fingerprint: string;
  term: string;
}

/**
 * Slow, as the hash is stored and a password may be weak. This cost takes just over 32 MiB, which
 * glibc always gives back. With the default of 16 MiB, each of Node's four threads kept its own.
 */
const HASH_COST = { N: 2 ** 15, maxmem: 2 ** 26 };
const slowHash = promisify<string, string, number, ScryptOptions, Buffer>(scrypt);
const inTurn = pLimit(2);

/** All that decides who is an operator or a viewer, so that a stricter rule ends the sessions made under the old one. */
export const providerCredential = (oidc: OidcSettings): string =>
  JSON.stringify([
    oidc.issuer,
    oidc.clientId,
    oidc.allow,
    oidc.groupsClaim,
    oidc.requireVerifiedEmail,
    ...(Object.values(oidc.viewers ?? {}).flat().length > 0 ? [oidc.viewers] : []),
  ]);

const credentialsIn = (settings: SignInSettings): string[] =>
  [
    settings.password,
    settings.oidc && providerCredential(settings.oidc),
    ...secretsIn(settings),
  ].filter((each) => each !== null);

export type Grants = Awaited<ReturnType<typeof openGrants>>;

/**
 * A session holds a grant, which stands for the credential that let it in and for that one's term
 * in the config. The database remembers the terms, so a credential that returns starts a new one.
 */
export async function openGrants(settings: SignInSettings, key: string, records: SessionRecords) {
  let credentials = credentialsIn(settings);

  async function termsOf(wanted: string[], before = new Map<string, Term>()) {
    const entries = wanted.map(async (credential) => {
      const known = before.get(credential);
      if (known) return [credential, known] as const;
      const hash = await inTurn(() => slowHash(credential, key, 32, HASH_COST));
      return [credential, { fingerprint: hash.toString('base64url'), term: randomUUID() }] as const;
    });
    return new Map<string, Term>(await Promise.all(entries));
  }

  // A process that still has a retired credential, as in a rolling update, keeps its term.
  function follow(held: Map<string, Term>, stored: Map<string, string>) {
    for (const each of held.values()) each.term = stored.get(each.fingerprint) ?? each.term;
  }

  const adopt = (held: Map<string, Term>) =>
    records.adopt([...held.values()].map(({ fingerprint }) => fingerprint));

  let terms = await termsOf(credentials);
  await adopt(terms);
  follow(terms, await records.terms());

  let changing = Promise.resolve();
  function noticeChange() {
    const wanted = credentialsIn(settings);
    if (isEqual(wanted, credentials)) return;
    credentials = wanted;
    changing = changing.then(async () => {
      const held = (terms = await termsOf(wanted, terms));
      syncing.write(() => adopt(held));
      await syncing.catchUp();
    });
  }
  const syncing = keepInSync(async () => {
    const stored = await records.terms();
    if (!syncing.hasWrites()) follow(terms, stored);
  });
  // Also without a request, and while the database hangs.
  const timer = setInterval(noticeChange, 500);

  return {
    /** The grant of each credential that is in the config now. */
    async current(): Promise<Map<string, string>> {
      noticeChange();
      await changing;
      const grantOf = (credential: string, { term }: Term) =>
        createHmac('sha256', key).update(`${term} ${credential}`).digest('base64url');
      return new Map([...terms].map(([each, term]) => [each, grantOf(each, term)]));
    },
    async stop() {
      clearInterval(timer);
      await changing;
      await syncing.stop();
    },
  };
}
