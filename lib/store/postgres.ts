import { PrismaPg } from '@prisma/adapter-pg';
import type { Connection } from './connection';
import { createPool, sqlPool } from './sql';

const WRITE_TIMEOUT_MS = 60_000;

/** Reads and writes have a pool each, so that no number of open dashboards can delay a poll. */
export function connectToPostgres(url: string, readTimeoutMs: number): Connection {
  const poolOf = (max: number, timeoutMs: number) =>
    createPool({
      connectionString: url,
      application_name: 'brakelight',
      max,
      keepAlive: true,
      idleTimeoutMillis: 120_000,
      connectionTimeoutMillis: 10_000,
      statement_timeout: timeoutMs,
      // For a server that has gone silent and so cannot time out by itself.
      query_timeout: timeoutMs + 5_000,
      // A frozen collector must not keep its locks from the one that takes over.
      idle_in_transaction_session_timeout: 10_000,
    });
  const [readPool, writePool] = [poolOf(6, readTimeoutMs), poolOf(4, WRITE_TIMEOUT_MS)];
  return {
    kind: 'postgres',
    reads: {
      sql: sqlPool(readPool, { prepares: false }),
      adapter: new PrismaPg(readPool),
      inTurn: (read) => read(),
    },
    writes: sqlPool(writePool, { prepares: true }),
    close: async () => void (await Promise.all([readPool.end(), writePool.end()])),
  };
}
