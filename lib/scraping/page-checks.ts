import { isEqual, union } from 'es-toolkit';
import type { PartitionState } from '@/lib/model/admin-snapshot';
import { clientShapeOf } from '@/lib/model/exporter-rules';
import { failed, succeeded } from '@/lib/model/outcome';
import { type Quota, QUOTA_KEYS } from '@/lib/model/quota';
import type { RawPoll } from '@/lib/model/raw-poll';
import { indexed, listed, type Readings } from '@/lib/model/readings';
import type { NodeScrape, PageMemory, Scrape } from '@/lib/model/scrape';
import { QUOTA_ROWS } from '@/lib/model/signals';
import { createFreshnessCheck } from './freshness';
import { createIdentityCheck } from './identity';
import { createLossCheck } from './lost-series';

/** What the admin API says at the time of the poll; null where it did not. */
export interface ClusterFacts {
  partitions: PartitionState[] | null;
  quotas: Quota[] | null;
}

export interface CheckedScrape extends NodeScrape {
  /** Those of a page that can be used. */
  readings?: Readings;
  /** The endpoint gave a page that it had given before. */
  repeated?: true;
}

/** The metrics of quotas whose clients the rule file leaves out. While the quotas are unknown, any may exist. */
const unseenUnder = (quotas: Quota[] | null, { unseenClients = [] }: Scrape) =>
  unseenClients
    .filter(
      ({ quotaType, shape }) =>
        quotas?.some(
          ({ key, entity }) => key === QUOTA_KEYS[quotaType] && clientShapeOf(entity) === shape,
        ) ?? true,
    )
    .flatMap(({ quotaType }) => [QUOTA_ROWS[quotaType].usage, QUOTA_ROWS[quotaType].throttle]);

/**
 * A page can be well formed and still mislead: it may be another broker's, stand still, or have lost
 * series. This turns the first two into failures and names the lost series. It does no I/O.
 */
export function createPageChecks(remembered: PageMemory[] = []) {
  const checkIdentities = createIdentityCheck();
  const start = (memory?: PageMemory) => ({
    freshness: createFreshnessCheck(memory?.frozen),
    losses: createLossCheck(memory?.series),
    given: memory,
    givenText: '',
  });
  const nodes = new Map(remembered.map((memory) => [memory.nodeId, start(memory)]));
  const stateOf = (nodeId: number) => {
    const state = nodes.get(nodeId) ?? start();
    nodes.set(nodeId, state);
    return state;
  };

  function check(poll: RawPoll, cluster: ClusterFacts): CheckedScrape[] {
    const { scheduledAt: at, intervalMs } = poll;
    const pages = new Map(
      poll.scrapes.flatMap(({ nodeId, outcome, ...node }) => {
        if (!outcome.ok) return [];
        const found = indexed(outcome.value);
        const { readings } = found;
        const freshness = stateOf(nodeId).freshness.check(
          readings,
          at,
          intervalMs,
          outcome.value.oneMinuteRates,
        );
        return [[nodeId, { ...node, nodeId, found, readings, freshness }] as const];
      }),
    );
    const misplaced = checkIdentities([...pages.values()], cluster.partitions);

    return poll.scrapes.map((scrape): CheckedScrape => {
      const { nodeId, role, url, outcome } = scrape;
      const page = pages.get(nodeId);
      if (!page || !outcome.ok) return scrape;
      const whose = misplaced.get(nodeId);
      if (whose) return { ...scrape, outcome: failed('wrong-broker', `${url} ${whose}`) };
      const { found, readings, freshness } = page;
      if (freshness === 'frozen') {
        const message = `${url} keeps giving the same page, though a running broker's counters always move.`;
        return { ...scrape, repeated: true, outcome: failed('frozen', message) };
      }
      const quotas = role === 'broker' ? cluster.quotas : null;
      const state = stateOf(nodeId);
      const gaps = state.losses.check(outcome.value, readings, { at, quotas });
      const unseen = role === 'broker' ? unseenUnder(quotas, outcome.value) : [];
      const dropped = unseen.length > 0 ? union(gaps.dropped, unseen) : gaps.dropped;
      return {
        ...scrape,
        readings,
        ...(freshness === 'repeated' && { repeated: true }),
        outcome: succeeded(
          listed({ ...found, ...gaps, dropped, cached: state.freshness.isCached() }),
        ),
      };
    });
  }

  return {
    check,
    /** A node's memory, if it differs from that which was last given. */
    changedMemory(nodeId: number): PageMemory | undefined {
      const state = stateOf(nodeId);
      const memory = { nodeId, frozen: state.freshness.memory(), series: state.losses.memory() };
      // It seldom changes, and its text is far quicker to compare.
      const text = JSON.stringify(memory);
      const isKnown = text === state.givenText || isEqual(memory, state.given);
      state.givenText = text;
      if (isKnown) return undefined;
      return (state.given = memory);
    },
  };
}
