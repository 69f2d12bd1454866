import type { Database } from './database';

export type SessionRecords = ReturnType<typeof sessionRecords>;

export interface Standing {
  /** When the provider last vouched for the session. */
  confirmedAt: number;
  validUntil: number;
  checkAt: number;
}

export interface DueSession {
  id: string;
  account: string;
  confirmedAt: number;
}

/** What web processes share about sign-in. The sessions themselves live in cookies. */
export function sessionRecords({ connection: { writes } }: Database) {
  return {
    /** The first key that any process proposed. */
    async agreeOnKey(proposal: string): Promise<string> {
      const [row] = await writes.rows<{ secret: string }>(
        `INSERT INTO session_keys VALUES (1, $1)
         ON CONFLICT (id) DO UPDATE SET secret = session_keys.secret RETURNING secret`,
        [proposal],
      );
      if (!row) throw new Error('The database kept no session key.');
      return row.secret;
    },

    async end(id: string, expiresAt: number, now: number): Promise<void> {
      await writes.run(
        `WITH expired AS (DELETE FROM ended_sessions WHERE expires_at < $3),
           forgotten AS (DELETE FROM provider_sessions WHERE id = $1)
         INSERT INTO ended_sessions VALUES ($1, $2) ON CONFLICT DO NOTHING`,
        [id, expiresAt, now],
      );
    },

    async ended(): Promise<string[]> {
      const rows = await writes.rows<{ id: string }>(
        'SELECT id FROM ended_sessions',
        [],
        'ended-sessions',
      );
      return rows.map(({ id }) => id);
    },

    /** Makes these the credentials in use: ends the term of any other, and starts those that are new. */
    async adopt(fingerprints: string[]): Promise<void> {
      await writes.run(
        `WITH retired AS (DELETE FROM credential_terms WHERE fingerprint <> ALL($1::text[]))
         INSERT INTO credential_terms SELECT print, gen_random_uuid()::text
         FROM unnest($1::text[]) AS print ORDER BY print ON CONFLICT DO NOTHING`,
        [fingerprints],
      );
    },

    async terms(): Promise<Map<string, string>> {
      const rows = await writes.rows<{ fingerprint: string; term: string }>(
        'SELECT fingerprint, term FROM credential_terms',
        [],
        'credential-terms',
      );
      return new Map(rows.map(({ fingerprint, term }) => [fingerprint, term]));
    },

    async addProviderSession(
      { id, grant, expiresAt }: { id: string; grant: string; expiresAt: number },
      account: string,
      { confirmedAt, validUntil, checkAt }: Standing,
    ): Promise<void> {
      await writes.run(
        `WITH expired AS (DELETE FROM provider_sessions WHERE expires_at < $4)
         INSERT INTO provider_sessions VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
        [id, grant, account, confirmedAt, validUntil, checkAt, expiresAt],
      );
    },

    /** The sessions that are due to be checked. No other process gets them before `until`. */
    claimDue: (grant: string, { now, until, most }: Record<'now' | 'until' | 'most', number>) =>
      writes.rows<DueSession>(
        `WITH due AS (
           SELECT id FROM provider_sessions
           WHERE grant_id = $1 AND account IS NOT NULL AND expires_at > $2
             -- Over an hour ahead, it was dated by a wrong clock.
             AND check_at - $2 NOT BETWEEN 1 AND 3600000
           ORDER BY check_at LIMIT $4 FOR UPDATE SKIP LOCKED)
         UPDATE provider_sessions SET check_at = $3 WHERE id IN (SELECT id FROM due)
         RETURNING id, account, confirmed_at AS "confirmedAt"`,
        [grant, now, until, most],
      ),

    async settle(id: string, account: string | null, standing: Standing): Promise<void> {
      await writes.run(
        `UPDATE provider_sessions
         SET account = $2, confirmed_at = $3, valid_until = $4, check_at = $5 WHERE id = $1`,
        [id, account, standing.confirmedAt, standing.validUntil, standing.checkAt],
      );
    },

    /** Until when each session holds, by its id. */
    async providerValidity(): Promise<Map<string, number>> {
      const rows = await writes.rows<{ id: string; until: number }>(
        'SELECT id, valid_until AS until FROM provider_sessions',
      );
      return new Map(rows.map(({ id, until }) => [id, until]));
    },
  };
}
