import pg from 'pg';
import { copyOut, type NumericValue } from './copy-out';

export interface Sql {
  /** A statement with a `name` is planned once per connection. */
  rows<Row>(text: string, values?: unknown[], name?: string): Promise<Row[]>;
  /** The rows of a query that has one `bytea` column. */
  bytes(text: string, values: NumericValue[]): Promise<Buffer[]>;
  /** Gives the number of rows affected. */
  run(text: string, values?: unknown[], name?: string): Promise<number>;
}

export interface SqlPool extends Sql {
  transaction<T>(work: (sql: Sql) => Promise<T>): Promise<T>;
}

// Every bigint here is a time, a count or a 52-bit id, so a number holds it.
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

/** A pool of connections. */
export interface Clients {
  connect: () => Promise<pg.PoolClient>;
  query: (query: pg.QueryConfig) => Promise<pg.QueryResult>;
  /** Where a connection keeps nothing between transactions: the settings that each must bring. */
  settingsFor?: (client: pg.PoolClient) => string | null;
}

function sqlOn(target: Pick<Clients, 'query'>, prepares: boolean): Omit<Sql, 'bytes'> {
  return {
    rows: async <Row>(text: string, values?: unknown[], name?: string) =>
      (await target.query({ text, values, types, name: prepares ? name : undefined }))
        .rows as Row[],
    run: async (text, values, name) =>
      (await target.query({ text, values, name: prepares ? name : undefined })).rowCount ?? 0,
  };
}

/** A lost connection also fails the query that is under way, which is where it is reported. */
const ignore = () => undefined;

export function createPool(config: pg.PoolConfig): pg.Pool {
  return new pg.Pool(config)
    .on('error', ignore)
    .on('connect', (client) => client.on('error', ignore));
}

interface SqlPoolOptions {
  prepares: boolean;
  /** The name by which other processes can find this pool's open transactions. */
  signedAs?: string;
}

/** Releases the client at the end. After a failure it is closed, which also rolls back. */
export async function releasing<T>(client: pg.PoolClient, work: () => Promise<T>): Promise<T> {
  try {
    const result = await work();
    client.release();
    return result;
  } catch (error) {
    client.release(true);
    throw error;
  }
}

/** Releases the client at the end. */
export const inTransaction = <T>(
  client: pg.PoolClient,
  settings: string[],
  work: () => Promise<T>,
): Promise<T> =>
  releasing(client, async () => {
    await client.query(['BEGIN', ...settings].join('; '));
    const result = await work();
    await client.query('COMMIT');
    return result;
  });

export function sqlPool(pool: Clients, { prepares, signedAs }: SqlPoolOptions): SqlPool {
  const signature = signedAs ? [`SET LOCAL application_name = '${signedAs}'`] : [];
  return {
    ...sqlOn(pool, prepares),
    async bytes(text, values) {
      const client = await pool.connect();
      const local = pool.settingsFor?.(client);
      const read = () => copyOut(client, text, values);
      return local ? inTransaction(client, [local], read) : releasing(client, read);
    },
    async transaction(work) {
      const client = await pool.connect();
      const local = pool.settingsFor?.(client);
      const sql: Sql = {
        ...sqlOn(client, prepares && !local),
        bytes: (text, values) => copyOut(client, text, values),
      };
      return inTransaction(client, local ? [...signature, local] : signature, () => work(sql));
    },
  };
}
