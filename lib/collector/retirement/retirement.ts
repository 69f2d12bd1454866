import { hash } from 'node:crypto';
import { hostname } from 'node:os';
import { endUnwatched } from '@/lib/diagnosis/unwatched';
import { messageOf } from '@/lib/io/error-text';
import { pause } from '@/lib/io/pause';
import { type ClusterSettings, waitsForFile } from '@/lib/model/cluster-settings';
import type { Logger } from '@/lib/model/logger';
import { DAY_MS, SECOND_MS } from '@/lib/model/time-range';
import type { WatchList } from '@/lib/model/watch-list';
import type { Database } from '@/lib/store/database';
import type { Leases } from '@/lib/store/leases/leases';
import { retireCluster, unretiredClusters } from '@/lib/store/retirement/retire';
import {
  dropWatchList,
  replaceWatchList,
  reportWatchList,
  watchLists,
} from '@/lib/store/retirement/watch-lists';
import type { SqlPool } from '@/lib/store/sql';
import { createTroubleLog } from '../trouble-log';
import { predecessorOf, wasEdited } from './succession';

const REPORT_MS = 2 * SECOND_MS;

/** False if it is retired already, or a running collector has it. */
export const retire = (pool: SqlPool, name: string): Promise<boolean> =>
  retireCluster(pool, name, Date.now(), endUnwatched);

/** Hashed, as an address may hold a token. */
const digest = (value: unknown) => hash('sha256', JSON.stringify(value)).slice(0, 32);

export function watchListOf(clusters: ClusterSettings[], configPath: string | null): WatchList {
  const names = clusters.map(({ name }) => name).sort();
  const sources = clusters
    .filter((each) => !waitsForFile(each))
    .map(({ kafka, metrics }) =>
      digest((kafka?.bootstrap ?? metrics.map(({ url }) => url)).toSorted()),
    );
  const configFile = configPath && `${hostname()}:${configPath}`;
  return { id: digest(names), clusters: names, sources, configFile };
}

async function retireEach(pool: SqlPool, names: string[], logger: Logger): Promise<void> {
  for (const cluster of names) {
    if (!(await retire(pool, cluster))) continue;
    logger.warn(
      'The cluster has left the config, so it is no longer watched. Its history stays until `brakelight forget`.',
      { cluster },
    );
  }
}

/** A list that is back after an edit counts as new, so that it can replace the edit. */
async function dropIfEdited(pool: SqlPool, list: WatchList): Promise<void> {
  const lists = await watchLists(pool);
  const known = lists.find(({ id }) => id === list.id);
  if (known && wasEdited(known, lists)) await dropWatchList(pool, list.id);
}

/** On a shared database, retires what the list that this one replaces had, and no other list has. */
async function retireReplaced(pool: SqlPool, listId: string, logger: Logger): Promise<void> {
  const lists = await watchLists(pool);
  const own = lists.find(({ id }) => id === listId);
  if (!own) return;
  const old = predecessorOf(own, lists);
  const listed = new Set(lists.flatMap((list) => (list === old ? [] : list.clusters)));
  // One in no list at all came with an upgrade or a backup, and its collector may be yet to start.
  const left = (await unretiredClusters(pool)).filter(
    ({ name, kafkaId, lastPollAt }) =>
      !listed.has(name) &&
      (old?.clusters.includes(name) ||
        (kafkaId !== null && own.kafkaIds.includes(kafkaId)) ||
        own.seenAt - (lastPollAt ?? own.since) > DAY_MS),
  );
  const names = left.map(({ name }) => name);
  await retireEach(pool, names, logger);
  if (old) await replaceWatchList(pool, old, own.id);
}

async function isSteady(leases: Leases): Promise<boolean> {
  const { collectors } = await leases.roster();
  return collectors.some(({ id, steady }) => id === leases.id && steady);
}

/** Retires the clusters that have left the config, for as long as it runs. Returns how to stop. */
export function startRetiring(
  { connection: { writes: pool }, leases }: Database,
  list: WatchList,
  logger: Logger,
): () => Promise<void> {
  const stopping = new AbortController();
  const trouble = createTroubleLog(logger);
  let hasReported = false;

  /** True if there is no need for another. */
  async function round(): Promise<boolean> {
    if (leases) {
      if (!hasReported) await dropIfEdited(pool, list);
      const { hasEveryCluster } = await reportWatchList(pool, list, false);
      hasReported = true;
      if (hasEveryCluster) return false;
      // After an outage every list looks gone, until its collectors have reconnected.
      if (await isSteady(leases)) await retireReplaced(pool, list.id, logger);
      return false;
    }
    // The embedded database has one process, so its config is the whole truth.
    const names = (await unretiredClusters(pool)).map(({ name }) => name);
    const left = names.filter((name) => !list.clusters.includes(name));
    await retireEach(pool, left, logger);
    return true;
  }

  async function run() {
    while (!stopping.signal.aborted) {
      try {
        const isDone = await round();
        trouble('retiring', null, 'Looking for clusters that left the config works again.');
        if (isDone) return;
      } catch (error) {
        trouble(
          'retiring',
          `Cannot look for clusters that left the config: ${messageOf(error)}`,
          '',
        );
      }
      await pause(REPORT_MS, stopping.signal);
    }
    // Without the database this reads as a death, which retires nothing.
    if (leases) await reportWatchList(pool, list, true).catch(() => undefined);
  }

  const running = run();
  return () => {
    stopping.abort();
    return running;
  };
}
