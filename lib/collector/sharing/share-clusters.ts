import { hostname } from 'node:os';
import { partition } from 'es-toolkit';
import { pause } from '@/lib/io/pause';
import { type ClusterSettings, waitsForFile } from '@/lib/model/cluster-settings';
import { messageOf } from '@/lib/io/error-text';
import { HEARTBEAT_MS, type Roster } from '@/lib/model/lease';
import type { Logger } from '@/lib/model/logger';
import type { Leases } from '@/lib/store/leases/leases';
import { createTroubleLog } from '../trouble-log';
import { nextMoves, type Moves } from './next-moves';
import { createShifts, type Stoppable } from './shifts';

interface SharingOptions {
  leases: Leases;
  clusters: ClusterSettings[];
  start: (cluster: ClusterSettings, epoch: number) => Stoppable;
  logger: Logger;
}

export interface Sharing extends Stoppable {
  /** True for one collector at a time, which does the work that belongs to no cluster. */
  isSenior(): Promise<boolean>;
}

/**
 * Collects those of the clusters whose leases this process holds. While the database is away it
 * goes on: if a lease has moved meanwhile, the database refuses the writes.
 */
export function shareClusters({ leases, clusters, start, logger }: SharingOptions): Sharing {
  const name = `${hostname()}:${process.pid}`;
  const shifts = createShifts();
  const trouble = createTroubleLog(logger);
  const knownEpochs = new Map<string, number>();
  const [stopping, leaving] = [new AbortController(), new AbortController()];
  let handingOver: Promise<void> | null = null;
  let isSenior = false;
  let left: string[] = [];

  async function withoutSilent(roster: Roster): Promise<Roster> {
    // After an outage all look silent, so each waits until it has itself been back for a while.
    const mayJudge = roster.collectors.some(({ id, steady }) => id === leases.id && steady);
    if (!mayJudge || !roster.collectors.some(({ silent }) => silent)) return roster;
    for (const collector of await leases.evictSilent()) {
      logger.warn('A collector has fallen silent, so its leases are free.', { collector });
    }
    return leases.roster();
  }

  function follow(roster: Roster) {
    for (const { cluster, holder, epoch } of roster.leases) {
      const settings = clusters.find((each) => each.name === cluster);
      if (!settings) continue;
      const isNews = knownEpochs.get(cluster) !== epoch;
      knownEpochs.set(cluster, epoch);
      if (holder !== leases.id) {
        void shifts.end(cluster);
        const collector = roster.collectors.find(({ id }) => id === holder)?.name;
        const fields = { cluster, collector, epoch };
        if (isNews) logger.info('Standing by: another collector holds the lease.', fields);
      } else {
        if (isNews) logger.info('Holding the lease.', { cluster, collector: name, epoch });
        if (isNews || !handingOver) shifts.keep(cluster, epoch, () => start(settings, epoch));
      }
    }
  }

  /** If this fails, the next round finds the lease still here and collects again. */
  async function handOver(gift: NonNullable<Moves['give']>) {
    await Promise.all(
      gift.leases.map(async ({ cluster, epoch }) => {
        await shifts.end(cluster);
        await leases.assign(cluster, epoch, gift.to).catch(() => undefined);
      }),
    );
  }

  async function round() {
    const [waiting, ready] = partition(clusters, waitsForFile);
    const namesOf = (some: ClusterSettings[]) => some.map((cluster) => cluster.name);
    const wasHandingOver = handingOver;
    let roster = await leases.heartbeat(name, namesOf(ready));
    // The heartbeat alone goes on while the buffers are written.
    if (stopping.signal.aborted) return;
    roster = await withoutSilent(roster);
    const { take, leave, give } = nextMoves(roster, leases.id, { waiting: namesOf(waiting), left });
    left = leave;
    for (const { cluster, epoch } of take) await leases.assign(cluster, epoch, leases.id);
    if (take.length > 0) roster = await leases.roster();
    isSenior = roster.collectors[0]?.id === leases.id;
    // A roster that was read before a handover ended is out of date.
    if (stopping.signal.aborted || wasHandingOver !== handingOver) return;
    follow(roster);
    if (give && take.length === 0) {
      handingOver ??= handOver(give).finally(() => (handingOver = null));
    }
  }

  const loggedRound = () =>
    round().then(
      () => trouble('leases', null, 'The leases are renewed again.'),
      (error: unknown) => trouble('leases', `Cannot renew the leases: ${messageOf(error)}`, ''),
    );
  const firstRound = loggedRound();
  const running = firstRound.then(async () => {
    for (;;) {
      await pause(HEARTBEAT_MS, leaving.signal);
      if (leaving.signal.aborted) return;
      await loggedRound();
    }
  });

  return {
    isSenior: () => firstRound.then(() => isSenior),
    async stop() {
      stopping.abort();
      await Promise.all([shifts.endAll(), handingOver]);
      leaving.abort();
      await running;
      // Without the database, the leases run out by themselves.
      await leases.leave().catch(() => undefined);
    },
  };
}
