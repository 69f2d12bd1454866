import { uniqBy } from 'es-toolkit';
import { rulesToAdd } from '@/lib/jmx-exporter-client/rules-to-add';
import type { Metric } from '@/lib/model/mbeans';
import { valueOrNull } from '@/lib/model/outcome';
import { listed } from '@/lib/model/readings';
import type { FeatureReport } from '@/lib/model/setup-report';
import { formatByteRate } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';
import type { Evidence } from './evidence';
import type { RulesFor } from './rule-fixes';

/** A scrape that takes more than a tenth of the interval stretches it. */
const COSTLY_SHARE_OF_INTERVAL = 0.1;
const COSTLY_FROM_MS = 1000;

const MUTATIONS: Metric[] = ['mutationRate', 'mutationThrottleTime'];

function controller({ nodes, rules }: Evidence, rulesFor: RulesFor): FeatureReport {
  const name = 'Controller metrics';
  const shows = "the controller's count of offline partitions, and throttled topic changes";
  // With ZooKeeper or on a combined node, a broker's own page has them.
  const controllers = nodes.filter(({ readings }) => readings.has('offlinePartitions'));
  const lacking = controllers.find(({ dropped, unproven = [] }) =>
    [...dropped, ...unproven].includes('mutationThrottleTime'),
  );
  if (lacking) {
    const how = lacking.dropped.includes('mutationThrottleTime') ? 'Not' : 'Perhaps not';
    const detail = `Would show throttled topic changes. ${how} exported by ${lacking.role} ${lacking.nodeId}.`;
    const fixes =
      lacking.role === 'broker'
        ? rulesFor(MUTATIONS).fixes
        : rulesToAdd(listed(lacking), MUTATIONS, rules);
    return { name, status: 'optional', detail, fixes };
  }
  if (controllers.length > 0) {
    return { name, status: 'works', detail: `Shows ${shows}.`, fixes: [] };
  }
  const fix = {
    text: "Run the exporter on the KRaft controllers too, and list them by node id in this cluster's entry in the --config file.",
    snippet: 'controllerMetrics:\n  - 100=http://controller-1:7071/metrics',
  };
  return { name, status: 'optional', detail: `Would show ${shows}.`, fixes: [fix] };
}

const METADATA_LOG: Metric[] = ['metadataLagMs', 'metadataOffset'];

/** Only KRaft brokers have these, so a page that lacks them is judged by what Kafka says of itself. */
function controllerContact(
  { admin, brokers, rules }: Evidence,
  rulesFor: RulesFor,
): FeatureReport[] {
  const name = 'Contact with the controller';
  const shows = 'a broker that runs but no longer hears from the controller';
  const lacking = brokers.filter(({ readings }) =>
    METADATA_LOG.some((wanted) => !readings.has(wanted)),
  );
  if (lacking.length === 0)
    return [{ name, status: 'works', detail: `Shows ${shows}.`, fixes: [] }];
  if (valueOrNull(admin?.quorum)?.state !== 'led') return [];
  const shared = rulesFor(METADATA_LOG).fixes;
  const fixes =
    shared.length > 0
      ? shared
      : uniqBy(lacking, ({ dialect }) => dialect).flatMap((page) =>
          rulesToAdd(listed(page), METADATA_LOG, rules),
        );
  const where = named.brokers(lacking.map(({ nodeId }) => nodeId));
  const detail = say`Would show ${shows}. Not exported by ${where}.`;
  return [{ name, status: 'optional', detail, fixes }];
}

function linkSpeed({ settings }: Evidence): FeatureReport {
  const name = 'Full network link';
  const { linkBytesPerSec } = settings.diagnosis;
  if (linkBytesPerSec !== null) {
    const detail = `Traffic is held against ${formatByteRate(linkBytesPerSec)}.`;
    return { name, status: 'works', detail, fixes: [] };
  }
  const fix = {
    text: "State the speed of a broker's network link in this cluster's entry in the --config file.",
    snippet: 'linkSpeed: 10 Gbit/s',
  };
  const detail = 'Kafka does not know the speed of its link, so a full one goes unnoticed.';
  return { name, status: 'optional', detail, fixes: [fix] };
}

function scrapeCost({ settings, brokers }: Evidence): FeatureReport[] {
  const costlyMs = Math.max(COSTLY_FROM_MS, settings.intervalMs * COSTLY_SHARE_OF_INTERVAL);
  const costly = brokers.filter(
    ({ dialect, durationMs }) =>
      durationMs > costlyMs && dialect !== 'brakelight' && dialect !== 'jolokia',
  );
  if (costly.length === 0) return [];
  const consequence = settings.intervalIsFixed
    ? 'The interval is fixed, so it pays that on every poll.'
    : 'Polls are spaced out to match, up to 60 s.';
  const fix = {
    text: "Stock rules make the broker read every MBean. Run a second exporter with Brakelight's docker/jmx-exporter.yml, or Jolokia, and point --metrics at that.",
    snippet: '-javaagent:/opt/jmx_prometheus_javaagent.jar=7072:/opt/brakelight/jmx-exporter.yml',
  };
  const where = named.brokers(costly.map(({ nodeId }) => nodeId));
  const detail = say`A scrape of ${where} takes over ${costlyMs / 1000} s, mostly of the broker's own CPU. ${consequence}`;
  return [{ name: 'Cheap scrapes', status: 'optional', detail, fixes: [fix] }];
}

export const extraFeatures = (evidence: Evidence, rulesFor: RulesFor): FeatureReport[] =>
  evidence.brokers.length === 0
    ? []
    : [
        ...scrapeCost(evidence),
        controller(evidence, rulesFor),
        ...controllerContact(evidence, rulesFor),
        linkSpeed(evidence),
      ];
