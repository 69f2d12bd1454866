import { uniq } from 'es-toolkit';
import {
  isOffline,
  missingReplicas,
  partitionName,
  type PartitionState,
} from '@/lib/model/admin-snapshot';
import { valueOrNull } from '@/lib/model/outcome';
import type { RestartReason } from '@/lib/model/restart';
import { formatCount } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { capital, say } from '@/lib/text/words';
import { groupBy } from '../group-by';
import { matchesAny } from '@/lib/model/name-pattern';
import { reason, type RestartFacts } from './restart-facts';

/** What the restart does to one partition. */
type Fate =
  | 'last-copy'
  | 'min-isr'
  | 'only-replica'
  | 'needs-all'
  | 'expected'
  | 'rests-on-silent'
  | 'unread'
  | 'one-copy-left'
  | 'catching-up'
  | 'unharmed';

function fateOf(state: PartitionState, { id, silent, topicConfigs, settings }: RestartFacts): Fate {
  const { topic, isr, replicas, adding = [] } = state;
  if (isOffline(state) || adding.includes(id)) return 'unharmed';
  if (!isr.includes(id)) return 'catching-up';
  const left = isr.filter((other) => other !== id);
  const setting = topicConfigs.get(topic)?.['min.insync.replicas'];
  // Kafka never asks for more than there are replicas.
  const needed = Math.min(Number(setting ?? 1), replicas.length);
  const isWhole = missingReplicas(state).length === 0;
  if (left.length < needed) {
    // The move blocks by itself, and may be the cure.
    if (isWhole && state.adding) return 'unharmed';
    if (isWhole) return left.length === 0 ? 'only-replica' : 'needs-all';
    if (matchesAny(settings.expected.topics, topic)) return 'expected';
    return left.length === 0 ? 'last-copy' : 'min-isr';
  }
  if (left.filter((other) => !silent.includes(other)).length < needed) return 'rests-on-silent';
  if (!setting) return 'unread';
  return left.length === 1 && !isWhole ? 'one-copy-left' : 'unharmed';
}

const topicsOf = (partitions: { topic: string }[]) => uniq(partitions.map(({ topic }) => topic));

const some = (partitions: { topic: string }[]): Words =>
  say`${formatCount(partitions.length, 'partition')} of ${named.topics(topicsOf(partitions))}`;

function reasonFor(fate: Fate, partitions: PartitionState[], facts: RestartFacts) {
  const [broker, these] = [named.broker(facts.id), some(partitions)];
  const ids = (pick: (state: PartitionState) => number[]) =>
    named.brokers(uniq(partitions.flatMap(pick)).sort((a, b) => a - b));
  const told = (kind: RestartReason['kind'], effect: RestartReason['effect'], summary: Words) => [
    reason(kind, effect, summary, topicsOf(partitions)),
  ];
  switch (fate) {
    case 'last-copy':
      return told(
        fate,
        'blocks',
        say`${capital(broker)} has the last in-sync copy of ${these}, which would go offline. Wait for ${ids(missingReplicas)} to be back in sync.`,
      );
    case 'min-isr':
      return told(
        fate,
        'blocks',
        say`Without ${broker}, ${these} would have fewer in-sync replicas than min.insync.replicas, so writes with acks=all would fail. Wait for ${ids(missingReplicas)} to be back in sync.`,
      );
    case 'only-replica':
      return told(
        'never-safe',
        'warning',
        say`${capital(broker)} has the only replica of ${these}, which will be offline while it is down. No wait can change that: add replicas.`,
      );
    case 'needs-all':
      return told(
        'never-safe',
        'warning',
        say`min.insync.replicas asks for every replica of ${these}, so writes with acks=all will fail there while ${broker} is down. No wait can change that: add a replica or lower the setting.`,
      );
    case 'expected':
      return told(
        'expected-topic',
        'warning',
        say`Without ${broker}, ${these} would be offline or under min ISR. That does not block, as the config marks this as expected.`,
      );
    case 'rests-on-silent':
      return told(
        'not-seen',
        'unknown',
        say`Without ${broker}, ${these} would rely on ${ids(({ isr }) => isr.filter((id) => id !== facts.id && facts.silent.includes(id)))}, which Kafka lists as in sync but which did not answer. A broker that has just died looks like that, and so does one that cannot be reached from here.`,
      );
    case 'unread':
      return told(
        'not-seen',
        'unknown',
        say`min.insync.replicas has not been read for ${named.topics(topicsOf(partitions))}. It takes the ACL DescribeConfigs on the topic.`,
      );
    case 'one-copy-left':
      return told(
        fate,
        'warning',
        say`With ${ids(missingReplicas)} out of sync, ${these} would be left with one copy. min.insync.replicas allows that.`,
      );
    case 'catching-up':
      return told(
        fate,
        'note',
        say`${capital(broker)} is out of sync for ${these}, where a restart takes no in-sync copy away.`,
      );
    case 'unharmed':
      return [];
  }
}

function reassignmentReasons(own: PartitionState[], facts: RestartFacts): RestartReason[] {
  const { id, reassignments, quorum } = facts;
  if (!reassignments.ok) {
    // Only a controller can list them, and its silence is a reason of its own.
    if (valueOrNull(quorum)?.state === 'unanswered') return [];
    const summary = `Reassignments could not be read. ${reassignments.failure.message}`;
    return [reason('not-seen', 'unknown', summary)];
  }
  const moving = own.filter(({ adding }) => adding);
  if (moving.length === 0) return [];
  const summary = say`A reassignment is moving ${some(moving)}, with a replica on ${named.broker(id)}. A restart could stall it. Wait for it to end, or cancel it.`;
  return [reason('reassignment', 'blocks', summary, topicsOf(moving))];
}

function hiddenReasons({ hiddenTopics: count }: RestartFacts): RestartReason[] {
  if (count === 0) return [];
  const what =
    count === null
      ? 'It is not known whether the ACLs hide topics'
      : `The ACLs hide ${formatCount(count, 'topic')}`;
  const summary = `${what}. To check every topic, Brakelight needs Describe on all of them.`;
  return [reason('not-seen', 'unknown', summary)];
}

/** For a broker that Kafka lists as live. */
export function partitionReasons(facts: RestartFacts): RestartReason[] {
  const moves = new Map(
    valueOrNull(facts.reassignments)?.map((move) => [partitionName(move), move.adding]),
  );
  const own = facts.partitions
    .filter(({ replicas }) => replicas.includes(facts.id))
    .map((state) => ({ ...state, adding: moves.get(partitionName(state)) }));
  return [
    ...[...groupBy(own, (state) => fateOf(state, facts))].flatMap(([fate, partitions]) =>
      reasonFor(fate, partitions, facts),
    ),
    ...reassignmentReasons(own, facts),
    ...hiddenReasons(facts),
  ];
}
