import { sortBy } from 'es-toolkit';
import pg from 'pg';
import { messageOf } from '@/lib/io/error-text';
import { InputError } from '@/lib/model/input-error';
import { SECOND_MS } from '@/lib/model/time-range';
import { createPool, inTransaction, releasing, type Clients } from '../sql';
import { sqlError, sqlState } from '../sql-state';
import { unusableUrl, type ServerAddress } from './database-url';
import { tlsOptions, triesWithTls } from './tls';

export interface PoolSettings {
  max: number;
  connectionTimeoutMillis: number;
  /** For a server that has gone silent and so cannot time out by itself. */
  query_timeout: number;
  /** PostgreSQL's own settings, in milliseconds. */
  timeouts: Record<string, number>;
  /** Is asked for each new connection. */
  login?: () => Pick<ServerAddress, 'user' | 'password'>;
}

export type ServerPool = Clients & { end(): Promise<void> };

const READ_ONLY = '25006';
/** Each connection is a process on the server, so those that only a burst needed do not stay. */
const IDLE_MS = 30_000;

/** `pg` uses channel binding where it is offered, but would log in without. */
function requireChannelBinding({ connection }: pg.Client): void {
  let isBound = false;
  const refuseUnlessBound = () => {
    if (isBound) return;
    connection.stream.destroy(
      unusableUrl('channel_binding is require, but the server offers none.'),
    );
  };
  connection.on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
    if (!mechanisms.includes('SCRAM-SHA-256-PLUS')) refuseUnlessBound();
  });
  connection.on('authenticationSASLFinal', () => (isBound = true));
  for (const step of ['CleartextPassword', 'MD5Password', 'Ok']) {
    connection.on(`authentication${step}`, refuseUnlessBound);
  }
}

function clientClass(address: ServerAddress, withTls: boolean, login: PoolSettings['login']) {
  return class extends pg.Client {
    constructor(config?: pg.ClientConfig) {
      let ssl: pg.ClientConfig['ssl'] = false;
      let failure: Error | undefined;
      let { user, password } = address;
      try {
        if (login) ({ user, password } = login());
        if (withTls) ssl = tlsOptions(address);
      } catch (error) {
        failure = error as Error;
      }
      super({
        ...config,
        host: address.hostaddr ?? address.host,
        port: address.port,
        user,
        password,
        database: address.dbname,
        options: address.options,
        application_name: address.application_name ?? 'brakelight',
        keepAlive: address.keepalives !== 0,
        keepAliveInitialDelayMillis: (address.keepalives_idle ?? 0) * SECOND_MS,
        enableChannelBinding: withTls && (address.channel_binding ?? 'disable') !== 'disable',
        ssl,
        sslnegotiation: (ssl && address.sslnegotiation) || 'postgres',
      });
      // The pool does not catch what a constructor throws, so `connect` reports it.
      if (failure)
        Object.assign(this, {
          connect: (done: (error: Error) => void) => setImmediate(done, failure),
        });
      if (address.channel_binding === 'require') requireChannelBinding(this);
    }
  };
}

/** No server was reached, so trying with or without TLS makes no difference. */
function isUnreached(error: unknown): boolean {
  const { syscall = '' } = error as NodeJS.ErrnoException;
  const isTimeOut = sqlState(error) === undefined && messageOf(error).includes('timeout');
  return (
    isTimeOut || error instanceof AggregateError || ['connect', 'getaddrinfo'].includes(syscall)
  );
}

/** The one error to show for two tries, without what only says that the other kind was needed. */
function bothFailed(withTls: unknown, without: unknown): unknown {
  if (messageOf(withTls).includes('does not support SSL')) return without;
  if (messageOf(withTls) === messageOf(without) || withTls instanceof InputError) return withTls;
  const message = `${messageOf(withTls)} (and without TLS: ${messageOf(without)})`;
  return sqlError(String(sqlState(withTls)), message);
}

/**
 * Connections to a PostgreSQL server, or to a pooler in front of it. A pooler refuses settings at
 * start-up, and may give each transaction another server connection. So there, every statement
 * runs in a transaction that brings its own settings, and none is prepared under a name.
 */
export function createServerPool(address: ServerAddress, settings: PoolSettings): ServerPool {
  const { timeouts, login, ...config } = settings;
  const assignments = Object.entries(timeouts).map(([name, ms]) => `${name} = ${ms}`);
  const set = (scope: string) => assignments.map((each) => `SET ${scope} ${each}`).join('; ');
  const throughPooler = new WeakSet<pg.ClientBase>();

  async function onConnect(client: pg.ClientBase & { processID?: number }) {
    const { rows } = await client.query<{ pid: number; isStandby: boolean; isReadOnly: boolean }>(
      `SELECT pg_backend_pid() AS pid, pg_is_in_recovery() AS "isStandby",
         current_setting('transaction_read_only')::boolean AS "isReadOnly"`,
    );
    const wanted = address.target_session_attrs;
    if (
      wanted === 'primary' ? rows[0]?.isStandby : wanted === 'read-write' && rows[0]?.isReadOnly
    ) {
      throw sqlError(READ_ONLY, `The server is read-only, and target_session_attrs is ${wanted}.`);
    }
    // A pooler greets with a process id of its own making.
    if (rows[0]?.pid === client.processID) await client.query(set('SESSION'));
    else throughPooler.add(client);
  }

  const tries = triesWithTls(address).map((withTls) => ({
    withTls,
    pool: createPool({
      ...config,
      idleTimeoutMillis: IDLE_MS,
      Client: clientClass(address, withTls, login),
      // eslint-disable-next-line @typescript-eslint/no-misused-promises -- it is awaited
      onConnect,
    }),
  }));

  async function connect(): Promise<pg.PoolClient> {
    const errors = new Map<boolean, unknown>();
    // Whichever kind has open connections is known to work.
    for (const { withTls, pool } of sortBy(tries, [({ pool }) => (pool.totalCount > 0 ? 0 : 1)])) {
      try {
        return await pool.connect();
      } catch (error) {
        if (tries.length === 1 || isUnreached(error)) throw error;
        errors.set(withTls, error);
      }
    }
    throw bothFailed(errors.get(true), errors.get(false));
  }

  const settingsFor = (client: pg.ClientBase) => (throughPooler.has(client) ? set('LOCAL') : null);
  return {
    connect,
    settingsFor,
    async query(query) {
      const client = await connect();
      const local = settingsFor(client);
      if (local) {
        return inTransaction(client, [local], () => client.query({ ...query, name: undefined }));
      }
      return releasing(client, () => client.query(query));
    },
    end: async () => void (await Promise.all(tries.map(({ pool }) => pool.end()))),
  };
}

/** Prisma's adapter takes nothing but a `pg.Pool`. */
export const asPgPool = ({ connect, query }: ServerPool): pg.Pool =>
  Object.assign(new pg.Pool(), { connect, query });
