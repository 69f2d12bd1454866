import { compact, sum } from 'es-toolkit';
import { entityCommand, inSteps } from '@/lib/analysis/quotas/commands';
import { defaultEntity, GENEROUS_REQUEST_PERCENTAGE } from '@/lib/analysis/quotas/default-quota';
import { pluginWarning } from '@/lib/analysis/quotas/quota-settings';
import type { Metric } from '@/lib/model/mbeans';
import { valueOrNull } from '@/lib/model/outcome';
import { QUOTA_KEYS } from '@/lib/model/quota';
import type { Tags } from '@/lib/model/scrape';
import { CLIENTS_FEATURE, type FeatureReport, type SetupFix } from '@/lib/model/setup-report';
import { formatCount } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { joined, say } from '@/lib/text/words';
import type { Evidence } from './evidence';
import { NO_METRICS } from './metric-features';
import type { RulesFor } from './rule-fixes';
import { quotaSetupOf } from './quota-tool-feature';

const GIB = 2 ** 30;

/** `generous` is more than one broker can serve. */
const KINDS: { type: keyof typeof QUOTA_KEYS; metrics: Metric[]; generous: number }[] = [
  { type: 'produce', metrics: ['produceByteRate', 'produceThrottleTime'], generous: 10 * GIB },
  { type: 'fetch', metrics: ['fetchByteRate', 'fetchThrottleTime'], generous: 10 * GIB },
  {
    type: 'request',
    metrics: ['requestThreadPercent', 'requestThrottleTime'],
    generous: GENEROUS_REQUEST_PERCENTAGE,
  },
];
type Kind = (typeof KINDS)[number];

const disjunction = new Intl.ListFormat('en-GB', { type: 'disjunction' });
const anyOf = (kinds: Kind[]) => disjunction.format(kinds.map(({ type }) => type));

function defaultQuotaFix(evidence: Evidence, kinds: Kind[], areQuotasKnown: boolean): SetupFix {
  const { kafka } = evidence.settings;
  const setup = quotaSetupOf(evidence);
  const after = Object.fromEntries(kinds.map(({ type, generous }) => [QUOTA_KEYS[type], generous]));
  const entity = defaultEntity(setup, Object.keys(after));
  const bootstrap = kafka?.bootstrap[0] ?? null;
  const steps = inSteps(Object.entries(after), setup).map((step) =>
    entityCommand({ bootstrap, setup, entity, before: {}, after: Object.fromEntries(step) }),
  );
  const [commands] = steps;
  const isUser = entity.user === null;
  const sentences = [
    'To see clients, set a default quota that is too high to slow anyone. It needs no restart,',
    isUser
      ? 'and the brokers then report each user. It outranks any quota for a client id alone.'
      : 'and every other quota outranks it.',
    !areQuotasKnown &&
      `First check that there is no default ${isUser ? 'user' : 'client'} quota yet, as this would replace it.`,
    ...(commands?.notes ?? []),
    commands?.tool === 'shell' &&
      (kafka?.tls || kafka?.sasl) &&
      "Add --command-config with an admin's login.",
  ];
  return {
    text: compact(sentences).join(' '),
    snippet: steps.map((step) => step?.command).join('\n'),
  };
}

/** The series that name a client or a user, and the metrics that have any. */
function clientsIn(brokers: Evidence['brokers'], metrics: Metric[]) {
  const [read, identities] = [new Set<Metric>(), new Set<Tags>()];
  for (const metric of metrics) {
    // Brokers with the same clients share their list of series.
    for (const series of new Set(brokers.map(({ readings }) => readings.column(metric).tags))) {
      for (const tags of series) {
        if (!tags.user && !tags.clientId) continue;
        read.add(metric);
        identities.add(tags);
      }
    }
  }
  return { read, identities };
}

function describeSeen(identities: { user?: string; clientId?: string }[]): string {
  const count = new Set(identities.map(({ user, clientId }) => `${user}\0${clientId}`));
  const byUserOnly = identities.some(({ user, clientId }) => user && !clientId);
  return (
    `The brokers report ${formatCount(count.size, 'client')}.` +
    (byUserOnly ? ' Under a user quota they report the user, and not its client ids.' : '')
  );
}

function describeOmitted({ brokers }: Evidence): Words | null {
  const crowded = brokers.filter(({ omittedClientSeries }) => omittedClientSeries > 0);
  if (crowded.length === 0) return null;
  const omitted = sum(crowded.map(({ omittedClientSeries }) => omittedClientSeries));
  return say`There are too many for limits.clientSeriesPerBroker on ${named.brokers(crowded.map(({ nodeId }) => nodeId))}, which leaves out ${formatCount(omitted, 'quiet series', 'quiet series')}.`;
}

/** Answers "why do I see no clients?". */
export function clientFeature(evidence: Evidence, rulesFor: RulesFor): FeatureReport {
  const { admin, slow, brokers } = evidence;
  const name = CLIENTS_FEATURE;
  if (brokers.length === 0) {
    const detail = `${NO_METRICS} Clients are known only from those.`;
    return { name, status: 'unchecked', detail, fixes: [] };
  }

  const quotas = valueOrNull(admin?.quotas);
  const configs = slow?.brokerConfigs.map(({ outcome }) => valueOrNull(outcome) ?? {}) ?? [];
  const plugin = pluginWarning(configs);
  const metrics = KINDS.flatMap((kind) => kind.metrics);
  const { read, identities } = clientsIn(brokers, metrics);
  const silent = KINDS.filter((kind) => !kind.metrics.some((metric) => read.has(metric)));
  const isUnlimited = ({ type }: Kind) => !quotas?.some(({ key }) => key === QUOTA_KEYS[type]);
  const rules = rulesFor(metrics);
  const isDropped = rules.brokerIds.length > 0;
  const isInPart = brokers.some(
    ({ nodeId, unseenClients }) => unseenClients && rules.brokerIds.includes(nodeId),
  );
  // Some pages cannot show whether a kind has no client, or the rules have lost it.
  const isUnproven = (kind: Kind) =>
    brokers.some(({ unproven }) => unproven?.some((metric) => kind.metrics.includes(metric)));
  const undecided = quotas || isDropped ? [] : silent.filter(isUnproven);
  const unlimited =
    plugin || (!quotas && (isDropped || undecided.length > 0)) ? [] : silent.filter(isUnlimited);
  const quiet =
    isDropped || undecided.length > 0 ? [] : silent.filter((kind) => !unlimited.includes(kind));
  const isDoubted = quiet.some(isUnproven);

  const sentences = [
    isDropped &&
      (isInPart
        ? say`The exporter of ${named.brokers(rules.brokerIds)} drops or mangles some per-client series, so a throttled client may go unseen there.`
        : say`The exporter of ${named.brokers(rules.brokerIds)} drops or mangles the per-client series, so a throttled client cannot be named there.`),
    read.size > 0 && describeSeen([...identities]),
    describeOmitted(evidence),
    unlimited.length > 0 &&
      (quotas
        ? `No ${anyOf(unlimited)} quota is set, so nobody is throttled by one. `
        : `No client has ${anyOf(unlimited)} figures, and the quotas cannot be read. `) +
        'Kafka measures clients only for the kinds of quota that exist.',
    quiet.length > 0 &&
      `No client has ${anyOf(quiet)} figures yet: ` +
        'a client appears with its first such request.',
    isDoubted && "If there has been one, the exporter's rules leave it out.",
    undecided.length > 0 &&
      `No client has ${anyOf(undecided)} figures. Either there is no such quota or the exporter's ` +
        'rules drop them, so throttling cannot be ruled out. --bootstrap settles which, and so do the rules to add.',
    plugin,
  ];
  return {
    name,
    status:
      isDropped || (undecided.length > 0 && read.size === 0)
        ? 'missing'
        : unlimited.length + undecided.length > 0 || isDoubted
          ? 'optional'
          : 'works',
    detail: joined(compact(sentences), ' '),
    fixes: [
      ...(isDropped || isDoubted || undecided.length > 0 ? rules.fixes : []),
      ...(unlimited.length > 0 ? [defaultQuotaFix(evidence, unlimited, quotas !== null)] : []),
    ],
  };
}
