import { randomBytes } from 'node:crypto';
import { PrismaPg } from '@prisma/adapter-pg';
import type pg from 'pg';
import { HEARTBEAT_MS, LEASE_MS } from '@/lib/model/lease';
import type { Logger } from '@/lib/model/logger';
import type { Connection } from './connection';
import { createLeases } from './leases/leases';
import { createReadiness } from './readiness';
import { createPool, sqlPool } from './sql';

const NO_TIMEOUT = 0;
const CONNECT_TIMEOUT_MS = 10_000;
const LEAST_WRITE_TIMEOUT_MS = 60_000;
const PROBE_TIMEOUT_MS = 4_000;
const PROBE_EVERY_MS = 2_000;

/** A server that has gone silent closes no connection, so a slow read asks whether it is still there. */
async function whileAnswering<T>(read: Promise<T>, ready: () => Promise<boolean>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const silence = new Promise<never>((_, reject) => {
    const probe = async () => {
      if (!(await ready())) reject(new Error('PostgreSQL is not answering.'));
    };
    timer = setInterval(() => void probe(), PROBE_EVERY_MS);
  });
  return Promise.race([read, silence]).finally(() => clearInterval(timer));
}

/** Each use has a pool of its own, so that no number of open dashboards can delay a poll or a lease. */
export function connectToPostgres(url: string, readTimeoutMs: number, logger: Logger): Connection {
  const writeTimeoutMs = Math.max(readTimeoutMs, LEAST_WRITE_TIMEOUT_MS);
  const id = `brakelight-${randomBytes(6).toString('hex')}`;
  const poolOf = (max: number, timeoutMs: number, more: pg.PoolConfig = {}) =>
    createPool({
      connectionString: url,
      application_name: 'brakelight',
      max,
      keepAlive: true,
      idleTimeoutMillis: 120_000,
      connectionTimeoutMillis: timeoutMs,
      statement_timeout: timeoutMs,
      // For a server that has gone silent and so cannot time out by itself.
      query_timeout: timeoutMs,
      idle_in_transaction_session_timeout: 10_000,
      ...more,
    });
  const patient = (timeoutMs: number) => ({
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: timeoutMs + 5_000,
  });
  const pools = {
    reads: poolOf(6, readTimeoutMs, {
      ...patient(readTimeoutMs),
      // Also the wait for a free connection, which slow reads may hold until they are cut off.
      connectionTimeoutMillis: readTimeoutMs + 5_000,
    }),
    writes: poolOf(4, writeTimeoutMs, patient(writeTimeoutMs)),
    leases: poolOf(1, LEASE_MS / 2, { lock_timeout: HEARTBEAT_MS }),
    probes: poolOf(1, PROBE_TIMEOUT_MS),
  };
  const ready = createReadiness(sqlPool(pools.probes, { prepares: false }), logger);

  return {
    kind: 'postgres',
    reads: {
      sql: sqlPool(pools.reads, { prepares: false }),
      adapter: new PrismaPg(pools.reads),
      inTurn: (read) => whileAnswering(read(), ready),
      ready,
    },
    writes: sqlPool(pools.writes, { prepares: true, signedAs: id }),
    leases: createLeases(sqlPool(pools.leases, { prepares: false }), id),
    withoutDeadline(work) {
      const pool = poolOf(1, NO_TIMEOUT, { connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
      return work(sqlPool(pool, { prepares: false })).finally(() => pool.end());
    },
    requireSpace: () => Promise.resolve(),
    close: async () => void (await Promise.all(Object.values(pools).map((pool) => pool.end()))),
  };
}
