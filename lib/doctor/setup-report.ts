import type { SlowAdminSnapshot } from '@/lib/model/admin-snapshot';
import type { ClusterSettings } from '@/lib/model/cluster-settings';
import { valueOrNull } from '@/lib/model/outcome';
import type { RawPoll } from '@/lib/model/raw-poll';
import { indexed } from '@/lib/model/readings';
import type { SetupReport, SourceReport } from '@/lib/model/setup-report';
import { adminFeatures } from './admin-features';
import { clientFeature } from './client-feature';
import type { Evidence } from './evidence';
import { extraFeatures } from './extra-features';
import { quotaToolFeature } from './quota-tool-feature';
import { kafkaSources } from './kafka-sources';
import { mappingReports } from './mapping-reports';
import { metricFeatures } from './metric-features';
import { metricsSources } from './metrics-sources';
import { pageFeatures } from './page-features';
import { prometheusSources } from './prometheus-sources';
import { relabellingFeature } from './relabelling-feature';
import { ruleFixes } from './rule-fixes';
import { transactionFeatures } from './transaction-features';

function unusableFile({ fileProblem }: ClusterSettings): SourceReport[] {
  if (!fileProblem) return [];
  const text =
    'Mend the file. What was read from it before stays in use, but a restart would stop this cluster.';
  const name = 'A certificate or secret file';
  return [{ name, address: '', reached: false, detail: fileProblem, fixes: [{ text }] }];
}

/** What a poll says about the set-up. `lastSlow` stands in on polls without the costly calls. */
export function setupReport(
  settings: ClusterSettings,
  poll: RawPoll,
  lastSlow: SlowAdminSnapshot | null,
): SetupReport {
  const metadata = valueOrNull(poll.admin?.metadata);
  const nodes = poll.scrapes.flatMap(({ nodeId, role, durationMs, outcome }) =>
    outcome.ok ? [{ ...indexed(outcome.value), nodeId, role, durationMs }] : [],
  );
  const evidence: Evidence = {
    settings,
    rules: settings.exporterRules ?? null,
    admin: poll.admin,
    slow: metadata && (poll.slowAdmin ?? lastSlow),
    nodes,
    brokers: nodes.filter(({ role }) => role === 'broker'),
  };
  const kafkaVersion = metadata?.kafkaVersion ?? null;
  const rulesFor = ruleFixes(evidence, kafkaVersion);
  const clients = clientFeature(evidence, rulesFor);
  const ofMetrics = metricFeatures(evidence.brokers, rulesFor, kafkaVersion);
  const features = [
    ...pageFeatures(evidence),
    clients,
    ...adminFeatures(evidence),
    ...ofMetrics,
    ...transactionFeatures(evidence),
    ...extraFeatures(evidence, rulesFor),
    ...quotaToolFeature(evidence),
  ];
  // With exporters too, the features are theirs, and say nothing of what Prometheus has.
  const hasGaps =
    settings.metrics.length === 0 &&
    [clients, ...ofMetrics].some(({ status }) => status === 'missing');
  return {
    at: poll.scheduledAt,
    kafkaVersion,
    sources: [
      ...unusableFile(settings),
      ...kafkaSources(evidence),
      ...(settings.prometheus
        ? prometheusSources(settings, settings.prometheus, poll)
        : metricsSources(settings, poll)),
    ],
    features: [...relabellingFeature(poll.prometheus, evidence.brokers, hasGaps), ...features],
    mappings: mappingReports(nodes),
  };
}
