import type { Config } from '@/lib/config/load-config';
import type { Location } from '@/lib/store/connect';
import { type Database, openDatabase } from '@/lib/store/database';
import { MIGRATIONS_DIR } from './package-paths';
import { removeDir, scratchDirFor } from './scratch-dir';
import type { Service } from './service';

export function locationOf(config: Config): Location {
  const { databaseUrl: url, databaseEnv: env, dataDir } = config;
  return url ? { url, env, currentUrl: () => config.databaseUrl ?? url } : { dataDir };
}

async function open(place: Location, service: Service) {
  const { logger } = service;
  const database = await openDatabase({ ...place, logger, migrationsDir: MIGRATIONS_DIR });
  service.onStop(() => database.close());
  return database;
}

export function openConfiguredDatabase(config: Config, service: Service): Promise<Database> {
  const { databaseUrl, dataDir } = config;
  if (databaseUrl) service.logger.info('Opening and migrating PostgreSQL');
  else service.logger.info('Opening and migrating the embedded database', { dataDir });
  return open(locationOf(config), service);
}

/** Reads from the replica, and writes to the primary. */
export function openWithReplica(
  config: Config,
  replicaUrl: string,
  service: Service,
): Promise<Database> {
  service.logger.info('Pages and routes read from the replica');
  return open({ ...locationOf(config), replicaUrl }, service);
}

/** A database for this run alone. */
export async function openThrowAwayDatabase(service: Service): Promise<Database> {
  const dataDir = await scratchDirFor('demo');
  service.onStop(() => removeDir(dataDir));
  return open({ dataDir }, service);
}
