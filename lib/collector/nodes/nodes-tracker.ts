import { createLimitLookup } from '@/lib/analysis/quotas/precedence';
import type { Limits } from '@/lib/model/cluster-settings';
import type { ClusterState } from '@/lib/model/observation';
import type { RawPoll } from '@/lib/model/raw-poll';
import type { Mark, NodeSample } from '@/lib/model/samples';
import type { PageMemory } from '@/lib/model/scrape';
import { createPageChecks } from '@/lib/scraping/page-checks';
import { named } from '@/lib/text/named';
import { capital, say } from '@/lib/text/words';
import { rebookForwardedDelays } from './forwarded-delays';
import { createNodeTracker, unreadSample } from './node-tracker';
import { correctSample } from './page-quirks';

function marksOf(at: number, sample: NodeSample, dialectBefore: string | null): Mark[] {
  const { nodeId: broker, role, dialect } = sample;
  const name = capital(named.node(role, broker));
  const marks: Mark[] = [];
  if (sample.restarted) {
    marks.push({ at, kind: 'broker-restarted', broker, summary: say`${name} restarted.` });
  }
  if (dialect && dialectBefore && dialect !== dialectBefore) {
    const summary = say`${name} changed its metric names from ${dialectBefore} to ${dialect}.`;
    marks.push({ at, kind: 'dialect-changed', broker, summary });
  }
  return marks;
}

/** Gives a sample for each node that is scraped or that Kafka knows. `up` is left to the caller. */
export function createNodesTracker(limits: Limits, remembered: PageMemory[] = []) {
  const pageChecks = createPageChecks(remembered);
  let tracked = new Map<number, ReturnType<typeof createNodeTracker>>();
  let quotas: ClusterState['quotas'] = null;
  let limitOf = createLimitLookup([]);

  return (poll: RawPoll, cluster: ClusterState): { nodes: NodeSample[]; marks: Mark[] } => {
    const { scheduledAt: at, intervalMs } = poll;
    if (cluster.quotas !== quotas) limitOf = createLimitLookup((quotas = cluster.quotas) ?? []);
    const earlier = tracked;
    tracked = new Map();
    const nodes = new Map<number, NodeSample>();
    const marks: Mark[] = [];

    const partitions = poll.admin?.metadata.ok ? cluster.partitions : null;
    for (const scrape of pageChecks.check(poll, { partitions, quotas })) {
      const { nodeId } = scrape;
      const tracker = earlier.get(nodeId) ?? createNodeTracker(limits);
      tracked.set(nodeId, tracker);
      const dialectBefore = tracker.dialect();
      const sample = tracker.sample(scrape, {
        at,
        intervalMs,
        limitOf,
        kafkaVersion: cluster.kafkaVersion,
        processRoles: cluster.brokerConfigs.get(nodeId)?.['process.roles'] ?? null,
      });
      correctSample(sample, scrape, cluster);
      if (scrape.scrapedAt !== undefined) sample.scrapedAt = scrape.scrapedAt;
      sample.pageMemory = pageChecks.changedMemory(nodeId);
      nodes.set(nodeId, sample);
      marks.push(...marksOf(at, sample, dialectBefore));
    }
    rebookForwardedDelays(nodes.values(), limitOf);
    for (const nodeId of poll.pendingNodes) {
      const known = earlier.get(nodeId);
      if (known) tracked.set(nodeId, known);
      const isController = poll.pendingControllers?.includes(nodeId);
      nodes.set(nodeId, unreadSample(nodeId, isController ? 'controller' : 'broker', 'pending', 0));
    }
    for (const { id } of cluster.brokers) {
      if (!nodes.has(id))
        nodes.set(id, unreadSample(id, 'broker', 'unconfigured', intervalMs / 1000));
    }
    return { nodes: [...nodes.values()].sort((a, b) => a.nodeId - b.nodeId), marks };
  };
}
