import { resolve } from 'node:path';
import { PrismaPg } from '@prisma/adapter-pg';
import type { Logger } from '@/lib/model/logger';
import type { Connection } from '../connection';
import { createReadiness } from '../readiness';
import { createPool, sqlPool } from '../sql';
import { requireSpace } from './disk-space';
import { createEngine } from './engine';
import { EngineSocket } from './engine-socket';
import { lockFolder } from './folder-lock';
import { createReadQueue } from './read-queue';

export const postgresDirOf = (dataDir: string): string => resolve(dataDir, 'postgres');

export async function openEmbedded(
  dataDir: string,
  deadlineMs: number,
  logger: Logger,
): Promise<Connection> {
  const lock = await lockFolder(dataDir);
  const engine = createEngine(postgresDirOf(dataDir), deadlineMs, logger);
  const pool = createPool({
    stream: () => new EngineSocket(engine),
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    max: 1,
    idleTimeoutMillis: 0,
  });
  // The session outlives a connection, and prepared names would clash after a reconnect.
  const sql = sqlPool(pool, { prepares: false });
  return {
    kind: 'embedded',
    reads: {
      sql,
      adapter: new PrismaPg(pool),
      inTurn: createReadQueue(deadlineMs),
      ready: createReadiness(sql, logger),
    },
    writes: sql,
    leases: null,
    withoutDeadline: (work) => engine.withoutDeadline(() => work(sql)),
    requireSpace: () => requireSpace(dataDir),
    async close() {
      await pool.end();
      await engine.close().finally(() => lock.release());
    },
  };
}
