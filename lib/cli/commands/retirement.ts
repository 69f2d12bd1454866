import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { startAlerting } from '@/lib/alerts/alerting';
import { retire as retireCluster } from '@/lib/collector/retirement/retirement';
import type { Config } from '@/lib/config/load-config';
import type { RetirementRequest } from '@/lib/config/retirement-commands';
import type { ClusterRecord } from '@/lib/model/history';
import { InputError } from '@/lib/model/input-error';
import type { Logger } from '@/lib/model/logger';
import { formatCount, formatList, formatUtc } from '@/lib/model/units';
import { describeLocation } from '@/lib/store/connect';
import { type Database, openDatabase } from '@/lib/store/database';
import { postgresDirOf } from '@/lib/store/embedded/embedded';
import { forgetCluster, routesAwaitingResolution } from '@/lib/store/retirement/forget';
import { collectorsOf } from '@/lib/store/retirement/retire';
import { linkOrigin } from '../alerting';
import { locationOf } from '../databases';
import { createLogger } from '../logger';
import { MIGRATIONS_DIR } from '../package-paths';
import { oneLine, print } from '../terminal';

const SENDING_MS = 10_000;

/** Only what goes wrong is logged. */
const quietLogger = ({ secrets }: Config): Logger => ({
  ...createLogger({ logFormat: 'text', secrets }),
  info: () => undefined,
});

async function open(config: Config): Promise<Database> {
  const location = locationOf(config);
  if ('dataDir' in location && !existsSync(postgresDirOf(location.dataDir))) {
    throw new InputError(
      'usage',
      `There is no embedded database in ${location.dataDir}. Give its folder with --data-dir, or set DATABASE_URL.`,
    );
  }
  const options = { ...location, logger: quietLogger(config), migrationsDir: MIGRATIONS_DIR };
  return openDatabase(options).catch((error: unknown) => {
    if (!(error instanceof InputError) || error.code !== 'data-dir-in-use') throw error;
    throw new InputError(
      error.code,
      `The data directory ${config.dataDir} is in use, and only one process can open the embedded database. Stop Brakelight, run this again, and then start it.`,
    );
  });
}

async function findCluster({ store }: Database, { config, name }: RetirementRequest) {
  const clusters = await store.clusters();
  const cluster = clusters.find((known) => known.name === name);
  if (cluster) return cluster;
  const names = formatList(clusters.map((known) => `“${known.name}”`)) || 'none';
  throw new InputError(
    'unknown-cluster',
    `There is no cluster named “${oneLine(name)}” in ${describeLocation(locationOf(config))}. It has ${names}.`,
  );
}

/** Runs `work` on a cluster that no running collector is configured for. */
async function withUncollectedCluster(
  request: RetirementRequest,
  work: (database: Database, cluster: ClusterRecord) => Promise<number>,
): Promise<number> {
  const database = await open(request.config);
  try {
    const cluster = await findCluster(database, request);
    const collectors = await collectorsOf(database.connection.writes, cluster.name);
    if (collectors.length === 0) return await work(database, cluster);
    throw new InputError(
      'cluster-watched',
      `Cluster “${cluster.name}” is still watched, by ${formatList(collectors)}. Take it out of the config there, and restart. Nothing was changed.`,
    );
  } finally {
    await database.close();
  }
}

const watchedAgain = (name: string) =>
  new InputError('cluster-watched', `Cluster “${name}” is watched again. Nothing was changed.`);

/** Gives the routes that have still not been sent their resolutions. */
async function sendResolutions(config: Config, database: Database, id: number): Promise<string[]> {
  const stop = startAlerting({
    database,
    routes: config.alerts,
    teams: config.teams,
    clusterNames: [],
    publicUrl: linkOrigin(config),
    logger: quietLogger(config),
  });
  const awaiting = () => routesAwaitingResolution(database.connection.writes, id);
  // On PostgreSQL, a running process that has the routes sends them too.
  const canBeSent = config.alerts.length > 0 || database.kind === 'postgres';
  const deadline = performance.now() + (canBeSent ? SENDING_MS : 0);
  try {
    while (performance.now() < deadline && (await awaiting()).length > 0) await sleep(200);
  } finally {
    await stop();
  }
  return awaiting();
}

export const retire = (request: RetirementRequest): Promise<number> =>
  withUncollectedCluster(request, async (database, { id, name }) => {
    await retireCluster(database.connection.writes, name);
    if ((await findCluster(database, request)).retiredAt === null) throw watchedAgain(name);
    print(
      `Cluster “${name}” is no longer watched. Its history stays until you run: brakelight forget ${name}`,
    );
    const unsent = await sendResolutions(request.config, database, id);
    if (unsent.length === 0) return 0;
    print(
      `Its alerts on ${formatList(unsent)} are still open. Any Brakelight that runs with these routes closes them, and so does this command with --config.`,
    );
    return 1;
  });

async function confirm(name: string): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, output: process.stdout });
  lines.setPrompt(`Type ${name} to delete it: `);
  lines.prompt();
  // Ctrl-C and Ctrl-D end the lines.
  for await (const line of lines) return line.trim() === name;
  return false;
}

function describeHistory({ firstPollAt, lastPollAt }: ClusterRecord): string {
  if (firstPollAt === null || lastPollAt === null) return 'which was never polled';
  return `with its incidents and all its history from ${formatUtc(firstPollAt)} to ${formatUtc(lastPollAt)}`;
}

export const forget = (request: RetirementRequest): Promise<number> =>
  withUncollectedCluster(request, async ({ connection: { writes } }, cluster) => {
    const { id, name, retiredAt } = cluster;
    if (retiredAt === null) {
      throw new InputError(
        'cluster-watched',
        `Cluster “${name}” still counts as watched: its collector may only be stopped. If it has left the config for good, first run: brakelight retire ${name}`,
      );
    }
    const place = describeLocation(locationOf(request.config));
    const unsent = await routesAwaitingResolution(writes, id);
    if (unsent.length > 0) {
      print(
        `The alerts about “${name}” on ${formatList(unsent)} were never closed. Once it is deleted, close them by hand.`,
      );
    }
    if (!request.yes) {
      const plan = `This deletes cluster “${name}” from ${place}, ${describeHistory(cluster)}.`;
      if (!process.stdin.isTTY) throw new InputError('usage', `${plan} Add --yes to go ahead.`);
      print(plan);
      if (!(await confirm(name))) {
        print('Nothing was deleted.');
        return 1;
      }
    }
    const rows = await forgetCluster(writes, id);
    if (rows === 0) throw watchedAgain(name);
    print(`Deleted cluster “${name}” from ${place}: ${formatCount(rows, 'row')}.`);
    return 0;
  });
