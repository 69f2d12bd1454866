import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Config } from '@/lib/config/load-config';
import type { Location } from '@/lib/store/connect';
import { type Database, openDatabase } from '@/lib/store/database';
import { MIGRATIONS_DIR } from './package-paths';
import type { Service } from './service';

const DEMO_DIR = /^brakelight-demo-(\d+)-\w{6}$/;

export const locationOf = ({ databaseUrl, dataDir }: Config): Location =>
  databaseUrl ? { url: databaseUrl } : { dataDir };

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

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

const remove = (dir: string) => rm(dir, { recursive: true, force: true });

/** A database for this run alone. Also removes those of demos that were killed. */
export async function openThrowAwayDatabase(service: Service): Promise<Database> {
  const abandoned = (await readdir(tmpdir())).filter((name) => {
    const pid = DEMO_DIR.exec(name)?.[1];
    return pid && hasEnded(Number(pid));
  });
  // Some may be another user's.
  await Promise.allSettled(abandoned.map((name) => remove(join(tmpdir(), name))));
  const dataDir = await mkdtemp(join(tmpdir(), `brakelight-demo-${process.pid}-`));
  service.onStop(() => remove(dataDir));
  return open({ dataDir }, service);
}
