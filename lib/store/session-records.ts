import type { Database } from './database';

export type SessionRecords = ReturnType<typeof sessionRecords>;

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
        `WITH expired AS (DELETE FROM ended_sessions WHERE expires_at < $3)
         INSERT INTO ended_sessions VALUES ($1, $2) ON CONFLICT DO NOTHING`,
        [id, expiresAt, now],
      );
    },

    async ended(): Promise<string[]> {
      const rows = await writes.rows<{ id: string }>('SELECT id FROM ended_sessions');
      return rows.map(({ id }) => id);
    },
  };
}
