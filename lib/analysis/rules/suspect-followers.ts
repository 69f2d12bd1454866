import type { BrokerView, RuleContext } from './rule';

/** A follower that fetches this much less often than each other suspect is the slow one. */
const FETCH_RATE_GAP = 2;
/** A leader counts as waiting if it did in any of its last so many polls. */
export const POLLS_OF_WAITS = 2;

/** The followers whose acknowledgement each leader needs for the topics that it takes writes for. */
function followersByLeader({ brokers, cluster }: RuleContext): Map<number, Set<number>> {
  const written = new Map(
    brokers.map(({ id, recent, calm }) => {
      const topics = [...recent, calm].flatMap((sample) => sample?.topics ?? []);
      const busy = topics.filter(({ bytesInPerSec }) => bytesInPerSec).map(({ topic }) => topic);
      return [id, new Set(busy)];
    }),
  );
  const followers = new Map(brokers.map(({ id }) => [id, new Set<number>()]));
  for (const { topic, leader, isr } of cluster.partitions) {
    const topics = leader === null ? undefined : written.get(leader);
    if (leader === null || !topics || (topics.size > 0 && !topics.has(topic))) continue;
    for (const id of isr) if (id !== leader) followers.get(leader)?.add(id);
  }
  return followers;
}

function slowestFetcher(suspects: number[], { brokers }: RuleContext): number[] {
  const rates = brokers
    .filter(({ id }) => suspects.includes(id))
    .map(({ id, now }) => ({ id, rate: now.signals.replicaMinFetchRate ?? NaN }));
  const slowest = rates.find((one) =>
    rates.every((other) => other === one || other.rate > FETCH_RATE_GAP * one.rate),
  );
  return slowest ? [slowest.id] : suspects;
}

/** Its waits may then be for a replica that has left, so those still in the ISR are not to blame. */
function hasLostAFollower({ id, now }: BrokerView, context: RuleContext): boolean {
  const since = context.at - POLLS_OF_WAITS * context.intervalMs;
  return (
    Boolean(now.signals.underMinIsrPartitions) ||
    context.recentIsrEvents.some(
      ({ at, kind, leader }) => kind === 'shrink' && leader === id && at >= since,
    )
  );
}

/** The followers that all these waiting leaders have in common. */
export function suspectFollowers(leaders: BrokerView[], context: RuleContext): number[] {
  if (leaders.some((leader) => hasLostAFollower(leader, context))) return [];
  const followers = followersByLeader(context);
  const follows = (id: number, leader: number) =>
    context.replication ? followers.get(leader)?.has(id) : id !== leader;
  const common = context.brokers
    .map(({ id }) => id)
    .filter((id) => leaders.every((leader) => follows(id, leader.id)));
  return common.length > 1 ? slowestFetcher(common, context) : common;
}
