import type { PrismaPg } from '@prisma/adapter-pg';
import type { Sql, SqlPool } from './sql';

/** What a `Store` is made from. It holds no Prisma client, which must not cross bundles. */
export interface ReadAccess {
  sql: Sql;
  adapter: PrismaPg;
  /** Runs a read when its turn comes. */
  inTurn<T>(read: () => Promise<T>): Promise<T>;
}

export interface Connection {
  kind: 'postgres' | 'embedded';
  reads: ReadAccess;
  writes: SqlPool;
  close(): Promise<void>;
}
