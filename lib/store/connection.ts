import type { PrismaPg } from '@prisma/adapter-pg';
import type { Leases } from './leases/leases';
import type { Sql, SqlPool } from './sql';

/** What a `Store` is made from. It holds no Prisma client, which must not cross bundles. */
export interface ReadAccess {
  sql: Sql;
  adapter: PrismaPg;
  /** Runs a read when its turn comes. */
  inTurn<T>(read: () => Promise<T>): Promise<T>;
  /** Whether the database answers and is migrated. It does not queue behind reads. */
  ready(): Promise<boolean>;
}

export interface Connection {
  kind: 'postgres' | 'embedded';
  reads: ReadAccess;
  writes: SqlPool;
  /** Null where no other process can share the database. */
  leases: Leases | null;
  /** For migrations, which take as long as the data is large. Nothing else may run meanwhile. */
  withoutDeadline<T>(work: (pool: SqlPool) => Promise<T>): Promise<T>;
  /** Throws if the database's disk is known to be full. */
  requireSpace(): Promise<void>;
  close(): Promise<void>;
}
