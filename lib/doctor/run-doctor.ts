import { setTimeout } from 'node:timers/promises';
import { createAdminSource } from '@/lib/kafka/admin-source';
import type { ClusterSettings } from '@/lib/model/cluster-settings';
import { valueOrNull } from '@/lib/model/outcome';
import type { NodeScrape } from '@/lib/model/scrape';
import type { SetupReport } from '@/lib/model/setup-report';
import { checkPrometheus } from '@/lib/prometheus/live';
import { createPageChecks } from '@/lib/scraping/page-checks';
import { scrapeTargets } from '@/lib/scraping/scrape-targets';
import { createScrapers } from '@/lib/scraping/scrapers';
import { setupReport } from './setup-report';

/** Long enough for the counters of an idle broker to move. */
const BETWEEN_READS_MS = 1000;

/** Asks every source, and waits for each to answer or fail. Pages are read twice, to be held against each other. */
export async function runDoctor(settings: ClusterSettings): Promise<SetupReport> {
  const scheduledAt = Date.now();
  const source = settings.kafka && createAdminSource(settings.kafka, settings.limits);
  const scrapers = createScrapers(settings);
  try {
    const admin = source && (await source.read());
    const metadata = valueOrNull(admin?.metadata);
    const endpoints = scrapers.follow(scrapeTargets(settings, metadata?.brokers ?? []));
    const [slowAdmin, stored] = await Promise.all([
      source && metadata && source.readSlow(metadata),
      settings.prometheus && checkPrometheus(settings, metadata?.brokers ?? []),
      scrapers.start(),
    ]);
    const { intervalMs } = settings;
    const direct = scrapers.take(intervalMs);
    const isLeft = ({ nodeId }: NodeScrape) =>
      !direct.scrapes.some((each) => each.nodeId === nodeId);
    const indirect = settings.metrics.length === 0 ? (stored?.scrapes.filter(isLeft) ?? []) : [];
    const poll = {
      scheduledAt,
      intervalMs,
      admin,
      slowAdmin,
      prometheus: stored?.prometheus,
      ...direct,
      scrapes: [...indirect, ...direct.scrapes],
    };
    const pageChecks = createPageChecks();
    const cluster = {
      partitions: metadata?.partitions ?? null,
      quotas: valueOrNull(admin?.quotas),
    };
    const first = pageChecks.check(poll, cluster);

    const answered = new Set(
      direct.scrapes.filter(({ outcome }) => outcome.ok).map(({ nodeId }) => nodeId),
    );
    if (answered.size > 0) await setTimeout(BETWEEN_READS_MS);
    await scrapers.start(endpoints.filter(({ node }) => answered.has(node.nodeId)));
    const again = scrapers.take(intervalMs).scrapes.filter(({ nodeId }) => answered.has(nodeId));
    const second = pageChecks.check(
      { ...poll, scheduledAt: scheduledAt + BETWEEN_READS_MS, scrapes: again },
      cluster,
    );
    const scrapes = first.map(
      (scrape) => second.find(({ nodeId }) => nodeId === scrape.nodeId) ?? scrape,
    );
    return setupReport(settings, { ...poll, scrapes }, null);
  } finally {
    await Promise.all([source?.close(), scrapers.close()]);
  }
}
