import { SECOND_MS, type TimeRange } from '@/lib/model/time-range';

/** Stands for no sample among a scrape's values. A real infinity is stored as the largest number. */
export const NO_SAMPLE = -Infinity;
/** Samples that are pushed get their times one by one. */
const SAME_SCRAPE_MS = 250;
const GAPS_EACH_WAY = 4;
const LONGEST_INTERVAL_MS = 300 * SECOND_MS;

/** One scrape of one target, as Prometheus stored it. */
export interface Scraped {
  at: number;
  /** `up` was 0. */
  isDown: boolean;
  /** It has Kafka's series. */
  isGood: boolean;
  durationMs: number;
  /** By the series' place in the target's list. */
  values: Float64Array | null;
}

/** The time in which the samples of one scrape lie. */
export const aroundScrape = (at: number): TimeRange => ({
  from: at - SAME_SCRAPE_MS,
  to: at + SAME_SCRAPE_MS,
});

/** A target's scrapes, oldest first. */
export class Scrapes {
  readonly list: Scraped[] = [];
  private last = -1;

  /** Makes the scrape if it is new. It is quick while times come in order. */
  at(time: number): Scraped {
    const next = this.list[this.last + 1];
    if (next?.at === time) {
      this.last++;
      return next;
    }
    this.last = this.indexUpTo(time + SAME_SCRAPE_MS);
    const found = this.list[this.last];
    if (found && found.at >= time - SAME_SCRAPE_MS) return found;
    const scrape = { at: time, isDown: false, isGood: false, durationMs: 0, values: null };
    this.list.splice(++this.last, 0, scrape);
    return scrape;
  }

  /** That of the newest scrape at or before the time, or -1. */
  indexUpTo(time: number): number {
    let [low, high] = [0, this.list.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.list[middle]?.at ?? 0) <= time) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  good(): Scraped[] {
    return this.list.filter(({ isGood }) => isGood);
  }

  /** How far apart the scrapes around that time are, in whole seconds. Null with fewer than two. */
  intervalAt(time: number): number | null {
    const index = this.indexUpTo(time);
    const times = this.list
      .slice(Math.max(0, index - GAPS_EACH_WAY), index + GAPS_EACH_WAY + 1)
      .map(({ at }) => at);
    const gapsOver = (steps: number) =>
      times.slice(steps).map((at, each) => Math.round((at - (times[each] ?? 0)) / SECOND_MS));
    const [gaps, pairs] = [gapsOver(1), gapsOver(2)];
    // Two replicas that write to one series take turns, so that only every other gap is alike.
    const takesTurns =
      pairs.length >= 3 &&
      pairs.every((pair) => pair === pairs[0]) &&
      Math.abs((gaps[0] ?? 0) - (gaps[1] ?? 0)) > 1;
    const seconds = takesTurns ? pairs[0] : gaps.sort((a, b) => a - b)[(gaps.length - 1) >> 1];
    if (seconds === undefined) return null;
    return Math.min(Math.max(seconds, 1) * SECOND_MS, LONGEST_INTERVAL_MS);
  }
}
