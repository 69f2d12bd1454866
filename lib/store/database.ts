import type { Logger } from '@/lib/model/logger';
import type { Connection } from './connection';
import { openEmbedded } from './embedded/embedded';
import { migrate } from './migrate';
import { connectToPostgres } from './postgres';
import { createStore, type Store } from './store';
import { createWriter, type Writer } from './writer';

export type DatabaseOptions = ({ url: string } | { dataDir: string }) & {
  logger: Logger;
  migrationsDir: string;
  /** A read that takes longer is cut off. */
  queryTimeoutMs?: number;
};

export interface Database {
  kind: Connection['kind'];
  store: Store;
  writer: Writer;
  /** For lib/store's own use. */
  connection: Connection;
  close(): Promise<void>;
}

/** Opens and migrates. */
export async function openDatabase(options: DatabaseOptions): Promise<Database> {
  const { logger, migrationsDir, queryTimeoutMs = 20_000 } = options;
  const connection =
    'url' in options
      ? connectToPostgres(options.url, queryTimeoutMs)
      : await openEmbedded(options.dataDir, queryTimeoutMs, logger);
  try {
    const migrations = await migrate(connection.writes, migrationsDir);
    if (migrations.length > 0) logger.info('Migrated the database', { migrations });
  } catch (error) {
    await connection.close();
    throw error;
  }
  let closing: Promise<void> | undefined;
  return {
    kind: connection.kind,
    store: createStore(connection.reads),
    writer: createWriter(connection, logger),
    connection,
    close: () => (closing ??= connection.close()),
  };
}
