import { randomBytes } from 'node:crypto';
import { PrismaPg } from '@prisma/adapter-pg';
import { HEARTBEAT_MS, LEASE_MS } from '@/lib/model/lease';
import type { Logger } from '@/lib/model/logger';
import { SECOND_MS } from '@/lib/model/time-range';
import type { Connection } from './connection';
import { createLeases } from './leases/leases';
import { createReadiness } from './readiness';
import { parseDatabaseUrl, type ServerAddress, type Variables } from './server/database-url';
import { asPgPool, createServerPool, type PoolSettings } from './server/server-pool';
import { sqlPool } from './sql';

const NO_TIMEOUT = 0;
const CONNECT_TIMEOUT_MS = 10_000;
const LEAST_WRITE_TIMEOUT_MS = 60_000;
const PROBE_TIMEOUT_MS = 4_000;
const PROBE_EVERY_MS = 2_000;

export interface ServerLocation {
  url: string;
  env?: Variables;
  /** The URL as its file has it now, whose user and password each new connection takes. */
  currentUrl?: () => string;
  /** Takes the reads, for a process that can do with slightly old answers. */
  replicaUrl?: string;
}

type Server = { address: ServerAddress } & Pick<PoolSettings, 'login'>;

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
export function connectToPostgres(
  { url, env = {}, currentUrl, replicaUrl }: ServerLocation,
  readTimeoutMs: number,
  logger: Logger,
): Connection {
  const writeTimeoutMs = Math.max(readTimeoutMs, LEAST_WRITE_TIMEOUT_MS);
  const id = `brakelight-${randomBytes(6).toString('hex')}`;
  const primary: Server = {
    address: parseDatabaseUrl(url, env),
    login: currentUrl && (() => parseDatabaseUrl(currentUrl(), env)),
  };
  const forReads = replicaUrl ? { address: parseDatabaseUrl(replicaUrl, env) } : primary;
  const { connect_timeout: connectSeconds } = primary.address;
  const connectMs = connectSeconds ? connectSeconds * SECOND_MS : CONNECT_TIMEOUT_MS;
  const poolOf = (
    { address, login }: Server,
    max: number,
    timeoutMs: number,
    more: Partial<PoolSettings> = {},
  ) =>
    createServerPool(address, {
      max,
      login,
      connectionTimeoutMillis: timeoutMs,
      query_timeout: timeoutMs,
      ...more,
      timeouts: {
        statement_timeout: timeoutMs,
        idle_in_transaction_session_timeout: 10_000,
        ...more.timeouts,
      },
    });
  const patient = (timeoutMs: number) => ({
    connectionTimeoutMillis: connectMs,
    query_timeout: timeoutMs + 5_000,
  });
  const pools = {
    reads: poolOf(forReads, 6, readTimeoutMs, {
      ...patient(readTimeoutMs),
      // Also the wait for a free connection, which slow reads may hold until they are cut off.
      connectionTimeoutMillis: readTimeoutMs + 5_000,
    }),
    writes: poolOf(primary, 4, writeTimeoutMs, patient(writeTimeoutMs)),
    leases: poolOf(primary, 1, LEASE_MS / 2, {
      // Through a pooler a heartbeat is a transaction, whose lock must not outlast the lease.
      timeouts: { lock_timeout: HEARTBEAT_MS, idle_in_transaction_session_timeout: LEASE_MS / 2 },
    }),
    probes: poolOf(forReads, 1, PROBE_TIMEOUT_MS),
  };
  const ready = createReadiness(sqlPool(pools.probes, { prepares: false }), logger);

  return {
    kind: 'postgres',
    reads: {
      sql: sqlPool(pools.reads, { prepares: false }),
      adapter: new PrismaPg(asPgPool(pools.reads)),
      inTurn: (read) => whileAnswering(read(), ready),
      ready,
    },
    writes: sqlPool(pools.writes, { prepares: true, signedAs: id }),
    leases: createLeases(sqlPool(pools.leases, { prepares: true }), id),
    withoutDeadline(work) {
      const pool = poolOf(primary, 1, NO_TIMEOUT, { connectionTimeoutMillis: connectMs });
      return work(sqlPool(pool, { prepares: false })).finally(() => pool.end());
    },
    requireSpace: () => Promise.resolve(),
    close: async () => void (await Promise.all(Object.values(pools).map((pool) => pool.end()))),
  };
}
