import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { makeScratchDir } from '@/e2e/lab/scratch-dir';
import { waitFor } from '@/e2e/lab/wait';
import { Brakelight, ROOT } from '@/e2e/process/support/brakelight';
import { HOUR_MS } from '@/lib/model/time-range';
import type { Database } from '@/lib/store/database';
import { floorTo } from '@/lib/store/series/tiers';
import { emptyPlace, openAt, type Location } from '@/lib/store/testing/places';
import { startPostgres } from '@/lib/store/testing/postgres-server';
import type { FleetShape } from '../fleet/shape';

export interface Clock {
  /** What the clocks of the fleet and the collector show at `realStart`. */
  start: number;
  realStart: number;
  speed: number;
}

export interface Fleet {
  bootstrap: string;
  /** One for each cluster. */
  bootstraps: string[];
  exporters: string;
  clock: Clock;
  stop(): void;
}

export interface Postgres {
  location: Location;
  pid: number;
  database: Database;
}

/** From the start of an hour by default, so that each run meets its folds at the same polls. */
export const fastClock = (speed: number, start = floorTo(Date.now(), HOUR_MS)): Clock => ({
  start,
  realStart: Date.now(),
  speed,
});

function preload(clock: Clock): string[] {
  const query = Object.entries(clock).map(([key, value]) => `${key}=${value}`);
  return ['--import', new URL(`fast-clock.js?${query.join('&')}`, import.meta.url).href];
}

/** Starts what a part of the benchmark needs, and ends all of it. */
export class Bed {
  private readonly endings: (() => unknown)[] = [];

  /** `nodeFlags` are given to each Brakelight process. */
  constructor(private readonly nodeFlags: string[] = []) {}

  onClose(end: () => unknown): void {
    this.endings.unshift(end);
  }

  async close(): Promise<void> {
    for (const end of this.endings.splice(0)) await end();
  }

  /** Gives the file's path. Its folder is for this use alone. */
  async yamlFile(content: object): Promise<string> {
    const dir = await makeScratchDir();
    this.onClose(() => rm(dir, { recursive: true, force: true }));
    const path = join(dir, 'config.yml');
    await writeFile(path, stringify(content));
    return path;
  }

  async fleet(shape: FleetShape, clock = fastClock(1, Date.now())): Promise<Fleet> {
    const child = fork(join(import.meta.dirname, '../fleet/serve.ts'), [JSON.stringify(shape)], {
      execArgv: ['--import', 'tsx', ...preload(clock)],
    });
    const stop = () => void child.kill();
    this.onClose(stop);
    const [addresses] = await once(child, 'message');
    return { ...addresses, clock, stop };
  }

  async place(kind: Database['kind']): Promise<Location> {
    const { location, remove } = await emptyPlace(kind);
    this.onClose(remove);
    return location;
  }

  /** With its default settings, and with no connection of the benchmark's own. */
  async emptyPostgres(): Promise<{ location: { url: string }; pid: number }> {
    const server = await startPostgres(undefined, { flags: ['-c', 'fsync=on'] });
    this.onClose(() => server.stop());
    const pid = parseInt(readFileSync(join(server.dir, 'data', 'postmaster.pid'), 'utf8'));
    return { location: { url: server.url }, pid };
  }

  async postgres(): Promise<Postgres> {
    return this.connect(await this.emptyPostgres());
  }

  async connect({ location, pid }: Omit<Postgres, 'database'>): Promise<Postgres> {
    const database = await openAt(location);
    this.onClose(() => database.close());
    return { location, pid, database };
  }

  /** The built command, on the fleet and its clock. */
  brakelight(
    command: 'collect' | 'web' | 'serve',
    location: Location,
    { bootstrap, exporters, clock }: Fleet,
    { scrapes = true } = {},
  ): Promise<Brakelight> {
    const sources = ['--bootstrap', bootstrap, '--interval', '10s'];
    if (scrapes) sources.push('--metrics', `http://${exporters}/{id}/metrics`);
    const args = [command, ...(command === 'web' ? [] : sources)];
    return this.run(args, location, clock.speed === 1 ? null : clock);
  }

  /** The built command, on the real clock unless another is given. */
  run(args: string[], location: Location, clock: Clock | null): Promise<Brakelight> {
    const flags = [...this.nodeFlags, ...(clock ? preload(clock) : [])];
    const running = new Brakelight(args, {
      program: [process.execPath, ...flags, join(ROOT, 'bin', 'brakelight.js')],
      env:
        'url' in location
          ? { DATABASE_URL: location.url }
          : { BRAKELIGHT_DATA_DIR: location.dataDir },
    });
    this.onClose(() => running.stop());
    return running.ready();
  }
}

/** Waits until that many polls are stored, and gives their number. */
export const pollsStored = async ({ database }: Postgres, least: number): Promise<number> => {
  const stored = async () => {
    const [row] = await database.connection.writes.rows<{ polls: number }>(
      'SELECT count(*) AS polls FROM polls',
    );
    return row && row.polls >= least ? row : null;
  };
  return (await waitFor(`${least} polls`, stored, { timeoutMs: 2 * HOUR_MS })).polls;
};

/** The first polls read every page whole, and may run late on a fast clock. */
export async function refuseFailures({ database }: Postgres, afterPolls: number): Promise<void> {
  const [row] = await database.connection.writes.rows<{ failure: string | null }>(
    'SELECT left(max(failures), 300) AS failure FROM (SELECT failures FROM polls ORDER BY at OFFSET $1) measured',
    [afterPolls],
  );
  if (row?.failure)
    throw new Error(`A source failed, so the figures would flatter: ${row.failure}`);
}
