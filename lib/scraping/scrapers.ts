import { createLane, type Lane } from '@/lib/io/lane';
import { createMetricsReader, type MetricsReader } from '@/lib/jmx-exporter-client/metrics-reader';
import type { ClusterSettings } from '@/lib/model/cluster-settings';
import { failed } from '@/lib/model/outcome';
import type { RawPoll } from '@/lib/model/raw-poll';
import type { NodeScrape } from '@/lib/model/scrape';
import { formatDuration } from '@/lib/model/units';
import type { ScrapeTarget } from './scrape-targets';

interface Scraper {
  node: Pick<NodeScrape, 'nodeId' | 'role' | 'url'>;
  reader: MetricsReader;
  lane: Lane<Awaited<ReturnType<MetricsReader['read']>>>;
}

/** A query string may hold a token. */
const withoutCredentials = (url: string) => url.replace(/\/\/[^/]*@/, '//').replace(/\?.*/, '');

/** The metrics endpoints of one cluster. */
export function createScrapers({
  metricsAccess: access,
  limits,
  exporterRules: rules,
}: ClusterSettings) {
  const scrapers = new Map<string, Scraper>();

  function open({ nodeId, role, url }: ScrapeTarget): Scraper {
    const reader = createMetricsReader({ url, access, limits, rules });
    const lane = createLane(
      () => reader.read(),
      ({ outcome }) => outcome.ok,
    );
    return { node: { nodeId, role, url: withoutCredentials(url) }, reader, lane };
  }

  return {
    /** Lets go of the endpoints that are no longer targets, and returns those that are new. */
    follow(targets: ScrapeTarget[]): Scraper[] {
      const wanted = new Map(targets.map((target) => [`${target.nodeId} ${target.url}`, target]));
      for (const [key, { reader }] of scrapers) {
        if (wanted.delete(key)) continue;
        scrapers.delete(key);
        void reader.close();
      }
      return [...wanted].map(([key, target]) => {
        const scraper = open(target);
        scrapers.set(key, scraper);
        return scraper;
      });
    },

    start: (some: Iterable<Scraper> = scrapers.values()) =>
      Promise.all([...some].map(({ lane }) => lane.start())),

    take(intervalMs: number): Pick<RawPoll, 'scrapes' | 'pendingNodes' | 'pendingControllers'> {
      const scrapes: NodeScrape[] = [];
      const pending: Scraper['node'][] = [];
      for (const { node, lane } of scrapers.values()) {
        const state = lane.take(intervalMs);
        if (state.status === 'pending') pending.push(node);
        else if (state.status === 'done') scrapes.push({ ...node, ...state.result });
        else {
          const message = `${node.url} has not answered for ${formatDuration(state.silentMs)}.`;
          const timing = { monotonicMs: performance.now(), durationMs: state.silentMs };
          scrapes.push({ ...node, ...timing, outcome: failed('timeout', message) });
        }
      }
      const controllers = pending.filter(({ role }) => role === 'controller');
      return {
        scrapes,
        pendingNodes: pending.map(({ nodeId }) => nodeId),
        pendingControllers: controllers.map(({ nodeId }) => nodeId),
      };
    },

    close: () => Promise.all([...scrapers.values()].map(({ reader }) => reader.close())),
  };
}
