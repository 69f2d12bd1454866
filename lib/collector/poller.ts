import type { BrokerAddress } from '@/lib/model/admin-snapshot';
import type { ClusterSettings } from '@/lib/model/cluster-settings';
import type { RawPoll } from '@/lib/model/raw-poll';
import { brokersToScrape, scrapeTargets } from '@/lib/scraping/scrape-targets';
import { createScrapers } from '@/lib/scraping/scrapers';
import { createAdminReads } from './admin-reads';
import { createPrometheusPart } from './prometheus-part';

/** The rest of the interval is left for judging and writing. */
const WAIT_SHARE = 0.8;

export interface Poller {
  /** Never throws, and returns within the interval. Prometheus's scrapes may give the poll another one. */
  poll(scheduledAt: number, intervalMs: number): Promise<RawPoll>;
  /** Also ends a poll that is under way. */
  close(): Promise<void>;
}

/** `knownBrokers` are scraped until Kafka says which there are. */
export function createPoller(
  settings: ClusterSettings,
  knownBrokers: BrokerAddress[] = [],
): Poller {
  let brokers = knownBrokers.filter(({ host }) => host !== '');
  let isFirst = true;
  let stopWaiting = () => {};
  const scrapers = createScrapers(settings);
  scrapers.follow(scrapeTargets(settings, brokers));
  const prometheus = createPrometheusPart(settings);
  const admin =
    settings.kafka &&
    createAdminReads(settings.kafka, settings.limits, (metadata) => {
      brokers = brokersToScrape(brokers, metadata);
      return scrapers.start(scrapers.follow(scrapeTargets(settings, brokers)));
    });

  return {
    async poll(scheduledAt, intervalMs) {
      let timer: NodeJS.Timeout | undefined;
      const deadline = new Promise<void>((resolve) => {
        stopWaiting = resolve;
        timer = setTimeout(resolve, intervalMs * WAIT_SHARE);
      });
      const [scraping, asking] = [scrapers.start(), admin?.start(scheduledAt, intervalMs)];
      // Kafka's hosts and ids say which series are whose, so the first read waits for them.
      if (prometheus && brokers.length === 0 && isFirst) await Promise.race([asking, deadline]);
      isFirst = false;
      await Promise.race([
        Promise.all([scraping, asking, prometheus?.start(scheduledAt, brokers)]),
        deadline,
      ]);
      clearTimeout(timer);
      const direct = {
        scheduledAt,
        intervalMs,
        admin: null,
        slowAdmin: null,
        ...scrapers.take(intervalMs),
      };
      const poll = prometheus?.join(direct, brokers) ?? direct;
      return { ...poll, ...(await admin?.take(intervalMs, poll.scrapes)) };
    },

    async close() {
      stopWaiting();
      prometheus?.close();
      await Promise.all([scrapers.close(), admin?.close()]);
    },
  };
}
