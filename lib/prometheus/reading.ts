import { sumBy } from 'es-toolkit';
import type { BrokerAddress } from '@/lib/model/admin-snapshot';
import type { ClusterSettings, PrometheusSettings } from '@/lib/model/cluster-settings';
import { failed } from '@/lib/model/outcome';
import { indexed } from '@/lib/model/readings';
import type { Scrape } from '@/lib/model/scrape';
import { SECOND_MS, type TimeRange } from '@/lib/model/time-range';
import type { Session } from './api';
import { partialReply } from './prometheus-error';
import { intervalAt, type ScrapedNode } from './rounds';
import type { Scraped } from './scrapes';
import { meetServer } from './server';
import { createSurvey, type Surveyed } from './survey';
import type { Target } from './targets';

/** Until there are two scrapes to measure it by. */
const ASSUMED_INTERVAL_MS = 15 * SECOND_MS;

export type Reading = Awaited<ReturnType<typeof startReading>>;

export function prometheusOf({ prometheus, name }: ClusterSettings): PrometheusSettings {
  if (!prometheus) throw new Error(`The cluster ${name} has no Prometheus.`);
  return prometheus;
}

/** The first target of each node, and the others where that one has a gap. */
function targetsToRead(
  nodes: ScrapedNode[],
  { from, to }: TimeRange,
  intervalMs: number,
): Target[] {
  return nodes.flatMap(({ targets }) => {
    const inRange = targets.flatMap(({ target, scrapes }) => {
      const times = scrapes
        .good()
        .map(({ at }) => at)
        .filter((at) => at > from);
      const stepMs = 1.25 * Math.max(intervalMs, scrapes.intervalAt(to) ?? 0);
      const isWhole =
        [...times, to].every((at, index) => at - (times[index - 1] ?? from) <= stepMs) &&
        scrapes.list.every(({ at, isGood }) => isGood || at <= from);
      const hasSamples = scrapes.list.some(({ at, isDown }) => at > from && !isDown);
      return hasSamples ? [{ target, isWhole }] : [];
    });
    const isFirstEnough = inRange[0]?.isWhole && inRange[0].target === targets[0]?.target;
    return (isFirstEnough ? inRange.slice(0, 1) : inRange).map(({ target }) => target);
  });
}

/** An address may pass from one broker to another. */
function isAnotherNode({ profile }: Target, scrape: Scrape): boolean {
  const stated = indexed(scrape).readings.column('nodeStartMillis').tags.at(-1)?.id;
  return stated !== undefined && profile?.ownId != null && Number(stated) !== profile.ownId;
}

/** What live polls and history have in common: one cluster's nodes, and their samples. */
export async function startReading(session: Session, cluster: ClusterSettings) {
  const settings = prometheusOf(cluster);
  const server = await meetServer(session, cluster);
  const { catalog } = server;
  const { survey, whyNone } = createSurvey(cluster, settings, server);
  let measuredMs: number | null = null;
  const scrapeIntervalMs = () => measuredMs ?? ASSUMED_INTERVAL_MS;

  /** That of Prometheus's scrapes, or a longer one that the user has set. */
  function intervalOf(nodes: ScrapedNode[], at: number): number {
    measuredMs = intervalAt(nodes, at) ?? measuredMs;
    return Math.max(scrapeIntervalMs(), cluster.intervalIsFixed ? cluster.intervalMs : 0);
  }

  return {
    server,
    whyNone,
    intervalOf,
    scrapeIntervalMs,
    measuredIntervalMs: () => measuredMs,
    seriesIn: (nodes: ScrapedNode[]) =>
      sumBy(nodes, ({ targets }) =>
        Math.max(0, ...targets.map(({ target }) => catalog.seriesOf(target).list.length)),
      ),

    survey(asking: Session, range: TimeRange, brokers: readonly BrokerAddress[] = []) {
      catalog.forgetUnused();
      return survey(asking, range, brokers);
    },

    /** Reads the samples of a survey's scrapes in the range. Returns what turns one into a page. */
    async load(asking: Session, { nodes, scrapes, names }: Surveyed, range: TimeRange) {
      const intervalMs = intervalOf(nodes, range.to);
      const targets = targetsToRead(nodes, range, intervalMs);
      const order = { names, selector: settings.selector, targets, scrapes, range };
      if (targets.length > 0)
        await catalog.readSamples(asking, { ...order, intervalMs: scrapeIntervalMs() });
      const series = new Map(targets.map((target) => [target, catalog.seriesOf(target)]));
      const { warning } = asking;
      return (target: Target, scrape: Scraped) => {
        if (warning) return failed('partial', partialReply(settings.url, warning).message);
        const outcome = server.readScrape(series.get(target) ?? catalog.seriesOf(target), scrape);
        if (outcome.ok && isAnotherNode(target, outcome.value)) target.profile = undefined;
        return outcome;
      };
    },
  };
}
