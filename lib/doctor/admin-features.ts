import { uniq } from 'es-toolkit';
import type { AdminSnapshot, PerBroker } from '@/lib/model/admin-snapshot';
import type { KafkaConnection } from '@/lib/model/cluster-settings';
import { failed, valueOrNull, type Outcome } from '@/lib/model/outcome';
import type { FeatureReport } from '@/lib/model/setup-report';
import { formatCount } from '@/lib/model/units';
import { aclFix, type Acl } from './acl-fix';
import type { Evidence } from './evidence';
import { BOOTSTRAP } from './kafka-sources';

interface AdminFeature {
  name: string;
  shows: string;
  acl: Acl;
  /** Undefined until they have been asked for. */
  outcomes: (Outcome<unknown> | undefined)[] | undefined;
  /** How many of its own kind the ACLs keep from it. */
  withheld?: { count: number | null | undefined; noun: string };
  isPerTopic?: true;
  /** What it leaves out though Kafka answers. */
  but?: string;
}

const each = <T>(calls: PerBroker<T>[] | undefined) => calls?.map(({ outcome }) => outcome);

const NO_CONTROLLER = failed(
  'timeout',
  'A broker passed the request on, and no controller answered. Check that the controllers run.',
);

/** Only a cluster that is known to use KRaft has one. */
function quorumFeature(quorum: AdminSnapshot['quorum']): AdminFeature[] {
  const state = valueOrNull(quorum)?.state;
  if (!quorum || state === 'zookeeper') return [];
  const shows = 'whether a controller leads, and which voters lag';
  const outcomes = [state === 'unanswered' ? NO_CONTROLLER : quorum];
  return [{ name: 'Controller quorum', shows, acl: 'describeCluster', outcomes }];
}

function describeUnreadGroups({ slow }: Evidence): string | undefined {
  const groups = slow?.groups.flatMap(({ outcome }) => valueOrNull(outcome) ?? []) ?? [];
  const reasons = groups.flatMap(({ unread }) => unread ?? []);
  if (reasons.length === 0) return undefined;
  return `${formatCount(reasons.length, 'group')} could not be read. ${uniq(reasons).slice(0, 3).join(' ')}`;
}

function featuresOf(evidence: Evidence): AdminFeature[] {
  const { admin, slow } = evidence;
  return [
    {
      name: 'Partitions and ISR members',
      shows: 'leaders, offline partitions, and which replica left when',
      acl: 'describeTopics',
      // Only the costly calls can tell whether the list is whole.
      outcomes: slow ? [admin?.metadata] : undefined,
      isPerTopic: true,
    },
    {
      name: 'Quota limits',
      shows: 'each quota, and who falls under it',
      acl: 'clusterConfigs',
      outcomes: [admin?.quotas],
    },
    {
      name: 'Reassignments',
      shows: 'planned moves, so that they raise no alarm',
      acl: 'describeCluster',
      outcomes: [admin?.reassignments],
    },
    ...quorumFeature(admin?.quorum),
    {
      name: 'Broker settings',
      shows: 'drift between brokers, quota windows, quota plugins and replication throttles',
      acl: 'clusterConfigs',
      outcomes: each(slow?.brokerConfigs),
    },
    {
      name: 'Topic settings',
      shows: 'min ISR, retention and risky settings',
      acl: 'topicConfigs',
      outcomes: [slow?.topicConfigs],
      withheld: { count: slow?.withheld?.topicConfigs, noun: 'topic' },
      isPerTopic: true,
    },
    {
      name: 'Partition rates',
      shows: 'records per partition, skew, and transactions left open',
      acl: 'describeTopics',
      outcomes: each(slow?.offsets),
      isPerTopic: true,
    },
    {
      name: 'Consumer lag',
      shows:
        'consumer, Streams and share groups, their members, their lag and the records that expire unread',
      but: describeUnreadGroups(evidence),
      acl: 'describeGroups',
      outcomes: each(slow?.groups),
      withheld: { count: slow?.withheld?.groups, noun: 'group' },
      isPerTopic: true,
    },
    {
      name: 'Disk use',
      shows:
        'the size of each partition and volume, one that fills up, and the path of a failed log directory',
      acl: 'describeCluster',
      outcomes: each(slow?.logDirs),
    },
  ];
}

function describeHidden(count: number | null | undefined, noun: string): string | null {
  if (count === null) return `The ACLs do not cover all ${noun}s, so any number may be hidden.`;
  return count ? `The ACLs hide this for ${formatCount(count, noun)}.` : null;
}

function judge(
  { shows, acl, outcomes, withheld, isPerTopic, but }: AdminFeature,
  kafka: KafkaConnection,
  hiddenTopics: number | null | undefined,
): Omit<FeatureReport, 'name'> {
  if (!outcomes?.every((outcome) => outcome !== undefined)) {
    return { status: 'unchecked', detail: 'Not asked for yet.', fixes: [] };
  }
  const failures = outcomes.flatMap((outcome) => (outcome.ok ? [] : [outcome.failure]));
  const denial =
    failures.find(({ code }) => code === 'not-authorized')?.message ??
    (withheld && describeHidden(withheld.count, withheld.noun));
  const hiding = isPerTopic && describeHidden(hiddenTopics, 'topic');
  const detailOfAcls = denial ?? hiding;
  if (detailOfAcls) {
    const acls: Acl[] = [...(denial ? [acl] : []), ...(hiding ? ['describeTopics' as const] : [])];
    return {
      status: 'missing',
      detail: detailOfAcls,
      fixes: uniq(acls).map((one) => aclFix(one, kafka)),
    };
  }
  const [failure] = failures;
  if (!failure)
    return { status: 'works', detail: `Shows ${shows}.${but ? ` ${but}` : ''}`, fixes: [] };
  const detail =
    failure.code === 'advertised-listener'
      ? `Not read from ${formatCount(failures.length, 'broker')} that cannot be reached.`
      : failure.message;
  return { status: 'missing', detail, fixes: [] };
}

/** Prometheus alone is a whole set-up, to which Kafka adds. */
const WITHOUT_KAFKA: FeatureReport = {
  name: 'Kafka admin API',
  status: 'optional',
  detail: 'Would add quota limits, ISR members, consumer lag and disk use, from then on.',
  fixes: [BOOTSTRAP],
};

export function adminFeatures(evidence: Evidence): FeatureReport[] {
  const { kafka, prometheus } = evidence.settings;
  if (!kafka && prometheus) return [WITHOUT_KAFKA];
  return featuresOf(evidence).map((feature) => ({
    name: feature.name,
    ...(kafka && evidence.admin?.metadata.ok
      ? judge(feature, kafka, evidence.slow?.withheld?.topics)
      : { status: 'unchecked', detail: 'Needs the Kafka admin API.', fixes: [] }),
  }));
}
