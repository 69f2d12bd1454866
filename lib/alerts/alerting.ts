import { uniqBy } from 'es-toolkit';
import { pause } from '@/lib/io/pause';
import type { AlertRoute } from '@/lib/model/alert-route';
import type { Logger } from '@/lib/model/logger';
import type { Team } from '@/lib/model/teams';
import { DAY_MS, MINUTE_MS, SECOND_MS } from '@/lib/model/time-range';
import { operator } from '@/lib/queries/scope';
import type { WatchedCluster } from '@/lib/store/alerts/facts';
import { createOutbox } from '@/lib/store/alerts/outbox';
import type { Database } from '@/lib/store/database';
import { createKeepAlive } from './keep-alive';
import { createPlanner } from './planner';
import { createReviewer } from './review-schedule';
import { createSender, GIVE_UP_MS } from './sender';

const TIDY_EVERY_MS = 10 * MINUTE_MS;

export interface AlertingOptions {
  database: Database;
  routes: AlertRoute[];
  teams: Team[];
  /** Null in a process that only serves pages, which watches every cluster polled in the last day. */
  clusterNames: string[] | null;
  publicUrl: string;
  logger: Logger;
  everyMs?: number;
}

/**
 * Any number of processes may run this on one database: they reach the same conclusions from what
 * is stored, and its keys and claims let only one of them act. Returns how to stop.
 */
export function startAlerting(options: AlertingOptions): () => Promise<void> {
  const { database, routes, clusterNames, publicUrl, logger } = options;
  const { everyMs = routes.length > 0 ? SECOND_MS : TIDY_EVERY_MS } = options;
  const outbox = createOutbox(database.connection.writes);
  const viewer = operator(database.store, options.teams);
  const stopping = new AbortController();
  const { signal } = stopping;
  const keepAlives = uniqBy(routes, ({ name }) => name)
    .filter(({ destination }) => destination.type === 'alertmanager')
    .map((route) => createKeepAlive(route, { outbox, publicUrl, logger }));
  const senders = new Map(
    routes.map((route) => [
      route.name,
      createSender(route, { outbox, publicUrl, logger, stopping: signal }),
    ]),
  );
  const reviewer = createReviewer(routes, viewer, outbox, logger);
  const planners = new Map<number, ReturnType<typeof createPlanner>>();
  let [lookedAt, tidiedAt] = [performance.now(), -Infinity];

  // A retired cluster is in no config, so every process sends what is left to send about it.
  const isOurs = ({ name, lastPollAt, retiredAt }: WatchedCluster) =>
    retiredAt !== null || (clusterNames?.includes(name) ?? Date.now() - (lastPollAt ?? 0) < DAY_MS);

  async function tidy(clusterIds: number[]) {
    const messages = await outbox.tidy({
      routes: [...senders.keys()],
      clusterIds,
      unclaimedMs: GIVE_UP_MS,
    });
    if (messages > 0) logger.warn('Gave up on messages whose route no process has', { messages });
  }

  async function tick() {
    const clusters = (await outbox.realClusters()).filter(isOurs);
    const clusterIds = clusters.map(({ id }) => id);
    const sinceLastLookMs = performance.now() - lookedAt;
    lookedAt += sinceLastLookMs;
    const failures: unknown[] = [];
    let hasMessages = clusters.some(({ hasWaitingMessages }) => hasWaitingMessages);
    for (const cluster of routes.length > 0 ? clusters : []) {
      const planner =
        planners.get(cluster.id) ?? createPlanner(routes, cluster, { outbox, viewer, logger });
      planners.set(cluster.id, planner);
      // One cluster's fault must not keep the others' alerts back.
      const planned = await planner
        .look(cluster, sinceLastLookMs)
        .catch((error: unknown) => void failures.push(error));
      if (planned) hasMessages = true;
    }
    const readyRoutes = hasMessages ? await outbox.readyRoutes(clusterIds) : [];
    for (const route of readyRoutes) senders.get(route)?.wake(clusterIds);
    for (const keepAlive of keepAlives) keepAlive.wake(clusterIds);
    const watched = clusters.filter(({ retiredAt }) => retiredAt === null);
    reviewer.wake(watched, Date.now());
    if (lookedAt - tidiedAt >= TIDY_EVERY_MS) {
      tidiedAt = lookedAt;
      await tidy(clusterIds);
    }
    return failures[0];
  }

  async function loop() {
    let failing = false;
    while (!signal.aborted) {
      const error = await tick().catch((cause: unknown) => {
        for (const planner of planners.values()) planner.forgetStall();
        return cause;
      });
      if (error && !failing) logger.error('Cannot check for alerts; will keep trying', { error });
      if (!error && failing) logger.info('Checking for alerts works again');
      failing = Boolean(error);
      await pause(everyMs, signal);
    }
    await Promise.all(
      [reviewer, ...keepAlives, ...senders.values()].map((worker) => worker.idle()),
    );
  }

  const running = loop();
  return () => {
    stopping.abort();
    return running;
  };
}
