import { groupBy } from '@/lib/analysis/group-by';
import {
  partitionName,
  type PartitionId,
  type PerBroker,
  type SlowAdminSnapshot,
} from '@/lib/model/admin-snapshot';
import { countOf, MBEANS, type Metric } from '@/lib/model/mbeans';
import { succeeded, valueOrNull } from '@/lib/model/outcome';
import type { RawPoll } from '@/lib/model/raw-poll';
import type { NodeScrape, Reading } from '@/lib/model/scrape';
import { SECOND_MS } from '@/lib/model/time-range';

/** A gauge's value, or by how much a total rises each second. A histogram's total is its mean times its count. */
export interface Pace extends Reading {
  key: string;
  isTotal: boolean;
  /** Of a histogram's mean: the key of its count. */
  countKey: string | undefined;
}

export interface NodeStep {
  scrape: NodeScrape;
  /** Since the node's last step. */
  seconds: number;
  paces: Pace[];
}

export interface RoundStep {
  snapshot: SlowAdminSnapshot;
  /** Since the last round. */
  seconds: number;
  /** Records a second, by the partition's name. */
  written: Map<string, number>;
  /** Records, by `commitName`. */
  lag: Map<string, number>;
}

/** What happened in one poll, without the totals that it ran up. Steps can be played in any order. */
export interface Step {
  poll: RawPoll;
  nodes: NodeStep[];
  round: RoundStep | null;
}

const keyOf = (metric: Metric, { tags }: Reading) => metric + JSON.stringify(tags);
export const commitName = (groupId: string, id: PartitionId) => `${partitionName(id)} ${groupId}`;

export const itemsOf = <T>(lists: PerBroker<T[]>[]): T[] =>
  lists.flatMap(({ outcome }) => valueOrNull(outcome) ?? []);

const mapItems = <T>(lists: PerBroker<T[]>[], change: (item: T) => T): PerBroker<T[]>[] =>
  lists.map((list) =>
    list.outcome.ok ? { ...list, outcome: succeeded(list.outcome.value.map(change)) } : list,
  );

function nodeSteps(scrapes: NodeScrape[]): [NodeScrape, NodeStep][] {
  let [before, beforeMs] = [new Map<string, number>(), 0];
  return scrapes.map((scrape) => {
    const seconds = (scrape.monotonicMs - beforeMs) / SECOND_MS;
    if (!scrape.outcome.ok) return [scrape, { scrape, seconds: 0, paces: [] }];
    const { readings } = scrape.outcome.value;
    const values = new Map(readings.map((each) => [keyOf(each.metric, each), each.value ?? 0]));
    const totals = new Map<string, number>();
    const paces = readings.map((reading): Pace => {
      const { metric, tags, value } = reading;
      const [key, count] = [keyOf(metric, reading), countOf(metric)];
      const countKey = count && keyOf(count, reading);
      const isTotal = MBEANS[metric].kind !== 'gauge' || metric === 'uptimeMillis';
      if (!isTotal || value === null) return { metric, tags, value, key, isTotal, countKey };
      const total = value * (countKey ? (values.get(countKey) ?? 0) : 1);
      totals.set(key, total);
      const perSecond = (total - (before.get(key) ?? 0)) / seconds;
      return { metric, tags, value: perSecond, key, isTotal, countKey };
    });
    [before, beforeMs] = [totals, scrape.monotonicMs];
    return [scrape, { scrape, seconds, paces }];
  });
}

export function toSteps(polls: RawPoll[]): Step[] {
  const byNode = groupBy(
    polls.flatMap(({ scrapes }) => scrapes),
    ({ nodeId }) => nodeId,
  );
  const stepOf = new Map([...byNode.values()].flatMap(nodeSteps));
  const ends = new Map<string, number>();
  let roundMs = 0;

  function roundStep(snapshot: SlowAdminSnapshot): RoundStep {
    const seconds = (snapshot.monotonicMs - roundMs) / SECOND_MS;
    roundMs = snapshot.monotonicMs;
    const [written, lag] = [new Map<string, number>(), new Map<string, number>()];
    for (const each of itemsOf(snapshot.offsets)) {
      const [name, end] = [partitionName(each), Number(each.endOffset)];
      written.set(name, (end - (ends.get(name) ?? 0)) / seconds);
      ends.set(name, end);
    }
    for (const { groupId, committed } of itemsOf(snapshot.groups)) {
      for (const each of committed) {
        const behind = (ends.get(partitionName(each)) ?? 0) - Number(each.offset);
        lag.set(commitName(groupId, each), Math.max(0, behind));
      }
    }
    return { snapshot, seconds, written, lag };
  }
  return polls.map((poll) => ({
    poll,
    nodes: poll.scrapes.flatMap((scrape) => stepOf.get(scrape) ?? []),
    round: poll.slowAdmin && roundStep(poll.slowAdmin),
  }));
}

/** Adds steps up into the polls that a collector would have made. Clocks, counters and offsets only rise. */
export function createTotals(): (step: Step) => RawPoll {
  const nodes = new Map<number, { monotonicMs: number; totals: Map<string, number> }>();
  const offsets = new Map<string, number>();
  let roundMs = 0;

  function scrapeOf({ scrape, seconds, paces }: NodeStep): NodeScrape {
    const before = nodes.get(scrape.nodeId);
    const monotonicMs = (before?.monotonicMs ?? 0) + seconds * SECOND_MS;
    if (!scrape.outcome.ok) return { ...scrape, monotonicMs };
    const totals = new Map<string, number>();
    for (const { key, isTotal, value } of paces) {
      if (isTotal && value !== null)
        totals.set(key, (before?.totals.get(key) ?? 0) + value * seconds);
    }
    nodes.set(scrape.nodeId, { monotonicMs, totals });
    const readings = paces.map(({ metric, tags, value, key, countKey }) => {
      const total = totals.get(key);
      const count = (countKey && totals.get(countKey)) || 1;
      return { metric, tags, value: total === undefined ? value : total / count };
    });
    return { ...scrape, monotonicMs, outcome: succeeded({ ...scrape.outcome.value, readings }) };
  }

  function snapshotOf({ snapshot, seconds, written, lag }: RoundStep): SlowAdminSnapshot {
    roundMs += seconds * SECOND_MS;
    const offsetOf = (name: string) => offsets.get(name) ?? 0;
    for (const [name, perSecond] of written)
      offsets.set(name, offsetOf(name) + perSecond * seconds);
    const { logDetails } = snapshot;
    return {
      ...snapshot,
      monotonicMs: roundMs,
      // They date the recording's own offsets.
      logDetails: logDetails && { ...logDetails, ages: [] },
      offsets: mapItems(snapshot.offsets, (each) => {
        const endOffset = offsetOf(partitionName(each)).toFixed();
        return { ...each, endOffset, stableOffset: each.stableOffset && endOffset };
      }),
      groups: mapItems(snapshot.groups, (group) => ({
        ...group,
        committed: group.committed.map((each) => {
          const name = commitName(group.groupId, each);
          const reached = offsetOf(partitionName(each)) - (lag.get(name) ?? 0);
          offsets.set(name, Math.max(offsetOf(name), reached));
          return { ...each, offset: offsetOf(name).toFixed() };
        }),
      })),
    };
  }
  return ({ poll, nodes, round }) => ({
    ...poll,
    scrapes: nodes.map(scrapeOf),
    slowAdmin: round && snapshotOf(round),
  });
}
