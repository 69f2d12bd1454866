import { median } from '@/lib/analysis/statistics';
import { failed, type Outcome } from '@/lib/model/outcome';
import type { RawPoll } from '@/lib/model/raw-poll';
import type { NodeRole, NodeScrape, Scrape } from '@/lib/model/scrape';
import { HOUR_MS, MINUTE_MS, SECOND_MS } from '@/lib/model/time-range';
import { formatDuration } from '@/lib/model/units';
import { NO_SAMPLE, type Scraped, type Scrapes } from './scrapes';
import { nameOf, type Target } from './targets';

/** A target that Prometheus no longer scrapes is a blind spot for this long. Then its broker is taken to be gone. */
export const GONE_AFTER_MS = HOUR_MS;
const PATIENCE = { intervals: 2.5, liveMs: 10 * SECOND_MS };
/** Remote write may bring every sample this late. */
const LONGEST_DELAY_MS = 2 * MINUTE_MS;
/** The first of a broker's targets counts for as long as it is no later than this. */
const ON_TIME_INTERVALS = 1.5;

export interface ScrapedNode {
  nodeId: number;
  role: NodeRole;
  /** The one to prefer comes first. */
  targets: { target: Target; scrapes: Scrapes }[];
}

interface Taken {
  role: NodeRole;
  target: Target;
  at: number;
  pollAt: number;
  samples: number;
  /** A scrape that had fewer samples than the one before, and was left for the next poll. */
  deferredAt?: number;
}

type Read = (target: Target, scrape: Scraped) => Outcome<Scrape>;
export type Round = Pick<RawPoll, 'scrapes' | 'pendingNodes' | 'pendingControllers'>;

/** The time between the brokers' scrapes around that time. */
export function intervalAt(nodes: readonly ScrapedNode[], at: number): number | null {
  const intervals = nodes
    .filter(({ role }) => role === 'broker')
    .flatMap(({ targets }) => {
      const current = targets.find(({ scrapes }) => {
        const last = scrapes.list[Math.max(0, scrapes.indexUpTo(at))];
        return last && Math.abs(at - last.at) <= 2 * (scrapes.intervalAt(at) ?? 0);
      });
      return current?.scrapes.intervalAt(at) ?? [];
    });
  const middle = median(intervals);
  return middle === null ? null : Math.min(...intervals.filter((each) => each >= middle));
}

const oldestUsable = (at: number, intervalMs: number): number =>
  at - Math.max(LONGEST_DELAY_MS, PATIENCE.intervals * intervalMs);

function samplesIn({ values }: Scraped): number {
  let count = 0;
  for (const value of values ?? []) if (value !== NO_SAMPLE) count++;
  return count;
}

/**
 * Deals scrapes out to polls. Brokers are scraped at different moments, so a poll takes each one's
 * newest scrape that no poll has had. A scrape is never given twice.
 */
export function createRounds(isLive: boolean) {
  const taken = new Map<number, Taken>();

  function newest({ targets }: ScrapedNode, at: number, intervalMs: number) {
    const latest = targets.flatMap(({ target, scrapes }) => {
      const index = scrapes.indexUpTo(at);
      const scrape = scrapes.list[index];
      const ownMs = Math.max(intervalMs, scrapes.intervalAt(at) ?? 0);
      return scrape ? [{ target, scrape, earlier: scrapes.list[index - 1], ownMs }] : [];
    });
    const lastAt = Math.max(...latest.map(({ scrape }) => scrape.at));
    const current = latest.filter(
      ({ scrape, ownMs }) => lastAt - scrape.at <= ON_TIME_INTERVALS * ownMs,
    );
    return current.find(({ scrape }) => scrape.isGood) ?? current[0];
  }

  function take(
    node: ScrapedNode,
    at: number,
    intervalMs: number,
    read: Read,
  ): NodeScrape | 'pending' | null {
    const { nodeId, role } = node;
    const found = newest(node, at, intervalMs);
    if (!found) return null;
    const { target, earlier, ownMs } = found;
    let { scrape } = found;
    const url = nameOf(target);
    const last = taken.get(nodeId);
    // Another replica's scrape of the same moment would give rates over no time at all.
    const since = last
      ? last.at + (last.target === target ? 0 : intervalMs / 2)
      : isLive
        ? -Infinity
        : at - intervalMs;
    const isNew = (each: Scraped) =>
      each.at > Math.max(since, isLive ? oldestUsable(at, ownMs) : at - 2 * ownMs);

    if (isLive && last && isNew(scrape) && !scrape.isDown) {
      // Remote write brings one scrape's samples in several batches.
      if (samplesIn(scrape) < last.samples && last.deferredAt !== scrape.at) {
        last.deferredAt = scrape.at;
        if (!earlier || !isNew(earlier) || !earlier.values) return 'pending';
        scrape = earlier;
      }
    }
    const { durationMs } = scrape;
    const result = (outcome: Outcome<Scrape>): NodeScrape => ({
      nodeId,
      role,
      url,
      monotonicMs: scrape.at + durationMs / 2,
      scrapedAt: scrape.at,
      durationMs,
      outcome,
    });
    const patienceMs = Math.max(PATIENCE.intervals * ownMs, isLive ? PATIENCE.liveMs : 0);
    const silentMs = at - (isLive && last ? Math.max(last.pollAt, scrape.at) : scrape.at);
    const isLoaded = scrape.values !== null || !scrape.isGood;
    if (isNew(scrape) && (scrape.isDown || isLoaded)) {
      const samples = isLive ? samplesIn(scrape) : 0;
      taken.set(nodeId, { role, target, at: scrape.at, pollAt: at, samples });
      if (!scrape.isDown) return result(read(target, scrape));
    } else if (silentMs > patienceMs) {
      if (at - scrape.at > GONE_AFTER_MS) return null;
      const message = `Prometheus has stored no scrape of ${url} for ${formatDuration(at - scrape.at)}.`;
      return result(failed('stale', message));
    }
    if (!scrape.isDown) return 'pending';
    return result(
      failed('target-down', `Prometheus could not scrape ${url}: its series “up” is 0.`),
    );
  }

  return {
    /** When the oldest scrape was made that a live poll may need the samples of. */
    neededFrom(nodes: readonly ScrapedNode[], at: number, intervalMs: number): number {
      const times = nodes.flatMap((node) => {
        const found = newest(node, at, intervalMs);
        const since = Math.max(
          taken.get(node.nodeId)?.at ?? 0,
          oldestUsable(at, found?.ownMs ?? 0),
        );
        return [found?.scrape, found?.earlier].flatMap((each) =>
          each && each.at > since ? each.at : [],
        );
      });
      return Math.min(at, ...times);
    },

    at(nodes: readonly ScrapedNode[], at: number, intervalMs: number, read: Read): Round {
      const results = nodes.map((node) => ({ node, got: take(node, at, intervalMs, read) }));
      const pending = results.filter(({ got }) => got === 'pending').map(({ node }) => node);
      return {
        scrapes: results.flatMap(({ got }) => (got && got !== 'pending' ? got : [])),
        pendingNodes: pending.map(({ nodeId }) => nodeId),
        pendingControllers: pending.filter(({ role }) => role !== 'broker').map((n) => n.nodeId),
      };
    },
  };
}
