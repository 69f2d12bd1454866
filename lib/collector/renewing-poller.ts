import type { BrokerAddress } from '@/lib/model/admin-snapshot';
import type { ClusterSettings } from '@/lib/model/cluster-settings';
import { brokersToScrape } from '@/lib/scraping/scrape-targets';
import { createPoller, type Poller } from './poller';

/** Connects afresh, between two polls, when a certificate or a secret has been renewed. */
export function createRenewingPoller(settings: ClusterSettings, known: BrokerAddress[]): Poller {
  let brokers = known;
  let used = { ...settings };
  let poller = createPoller(settings, brokers);

  return {
    async poll(scheduledAt, intervalMs) {
      if (
        settings.kafka !== used.kafka ||
        settings.metricsAccess !== used.metricsAccess ||
        settings.exporterRules !== used.exporterRules
      ) {
        void poller.close();
        used = { ...settings };
        poller = createPoller(settings, brokers);
      }
      const poll = await poller.poll(scheduledAt, intervalMs);
      if (poll.admin?.metadata.ok) brokers = brokersToScrape(brokers, poll.admin.metadata.value);
      return poll;
    },
    close: () => poller.close(),
  };
}
