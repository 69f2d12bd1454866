import { uniqBy } from 'es-toolkit';
import { z } from 'zod';
import { measured } from '@/lib/analysis/statistics';
import { firstLiveBroker } from '@/lib/analysis/quotas/commands';
import {
  THROTTLE_SIDES,
  throttleRateKey,
  type PartitionId,
  type ThrottleSide,
} from '@/lib/model/admin-snapshot';
import type { Advice, Evidence } from '@/lib/model/finding';
import type { Words } from '@/lib/model/words';
import { groupBy } from '@/lib/analysis/group-by';
import { named } from '@/lib/text/named';
import { kafkaTool } from '@/lib/text/kafka-command';
import { list, quantity, say, verb } from '@/lib/text/words';
import type { Poll } from '../cause';
import { isAway } from './broker-absence';
import { figure, sourceOf } from './evidence';
import { hasFailedDir } from './log-dirs';

/** Kafka holds throttled traffic at about the limit. Well under it, something else is the brake. */
const BINDING_SHARE = 0.75;
/** The unthrottled value is the largest 64-bit number. */
const UNLIMITED = 2 ** 62;

const METERS = {
  leader: { signal: 'throttledReplicationOutPerSec', metric: 'leaderThrottledRate' },
  follower: { signal: 'throttledReplicationInPerSec', metric: 'followerThrottledRate' },
} as const;

const throttle = z.object({
  side: z.enum(THROTTLE_SIDES),
  broker: z.number(),
  /** The broker's own rate wins over the cluster's default. */
  own: figure,
  clusterWide: figure,
  /** The most that it has lately let through; null where the exporter does not show it. */
  bytesPerSec: figure,
});
type Throttle = z.infer<typeof throttle>;

/** The replication throttles that hold back replicas which are out of sync. Null if none is seen to. */
export const throttling = z
  .object({
    throttles: z.array(throttle),
    reassigning: z.boolean(),
    bootstrap: z.string().nullable(),
  })
  .nullable()
  .default(null);
type Throttling = z.infer<typeof throttling>;

export interface LaggingReplica extends PartitionId {
  leader: number | null;
  follower: number;
}

const rateOf = ({ own, clusterWide }: Pick<Throttle, 'own' | 'clusterWide'>) =>
  own ?? clusterWide ?? Infinity;

/** A rate applies only to the replicas that their topic lists, as `*` or as `partition:broker`. */
function isListed({ cluster }: Poll, side: ThrottleSide, replica: PartitionId, broker: number) {
  const listed = cluster.topicConfigs.get(replica.topic)?.[
    `${side}.replication.throttled.replicas`
  ];
  const wanted = ['*', `${replica.partition}:${broker}`];
  return listed?.split(',').some((entry) => wanted.includes(entry.trim())) ?? false;
}

function throttleOn(poll: Poll, side: ThrottleSide, broker: number): Throttle[] {
  const set = poll.replicationThrottles?.get(broker)?.find((each) => each.side === side);
  if (!set || rateOf(set) >= UNLIMITED) return [];
  const recent = poll.brokers.find(({ id }) => id === broker)?.recent ?? [];
  const rates = measured(recent.map(({ signals }) => signals[METERS[side].signal]));
  const bytesPerSec = rates.length > 0 ? Math.max(...rates) : null;
  const isIdle = bytesPerSec !== null && bytesPerSec < BINDING_SHARE * rateOf(set);
  return isIdle ? [] : [{ ...set, broker, bytesPerSec }];
}

export function throttlingOf(replicas: LaggingReplica[], poll: Poll): Throttling {
  if (!poll.replicationThrottles?.size) return null;
  const fetching = replicas.filter(
    ({ follower }) => !isAway(poll, follower) && !hasFailedDir(poll, follower),
  );
  const throttles = THROTTLE_SIDES.flatMap((side) =>
    [...groupBy(fetching, (replica) => replica[side])].flatMap(([broker, own]) =>
      broker === null
        ? []
        : throttleOn(poll, side, broker).filter(() =>
            own.some((replica) => isListed(poll, side, replica, broker)),
          ),
    ),
  );
  if (throttles.length === 0) return null;
  return {
    throttles: throttles.sort((a, b) => a.broker - b.broker),
    reassigning: poll.cluster.reassignments.length > 0,
    bootstrap: firstLiveBroker(poll.cluster.brokers),
  };
}

export const missingOf = (
  partitions: (PartitionId & { leader: number | null; missing: number[] })[],
): LaggingReplica[] =>
  partitions.flatMap(({ topic, partition, leader, missing }) =>
    missing.map((follower) => ({ topic, partition, leader, follower })),
  );

/** Of two polls that are as bad, the one that knows of a throttle tells what has ended. */
export const intensityWith = (facts: Throttling, count: number): number =>
  count + (facts ? 0.5 : 0);

const settingOf = (one: Throttle) => `${throttleRateKey(one.side)}=${rateOf(one)}`;

/** Only the broker's own meter shows that a throttle is reached. */
export const isSurelyThrottled = (facts: Throttling): boolean =>
  facts?.throttles.some(({ bytesPerSec }) => bytesPerSec !== null) ?? false;

export function throttleNotes(facts: Throttling): Words[] {
  if (!facts) return [];
  const name = (throttles: Throttle[]) =>
    list(
      [...groupBy(throttles, settingOf)].map(
        ([text, alike]) => say`${text} on ${named.brokers(alike.map(({ broker }) => broker))}`,
      ),
    );
  return [...groupBy(facts.throttles, ({ bytesPerSec }) => bytesPerSec !== null)].map(
    ([isSure, throttles]) =>
      isSure
        ? say`A replication throttle ${verb('holds', 'held')} back the copying: ${name(throttles)}.`
        : say`A replication throttle ${verb('applies', 'applied')}, and may be why: ${name(throttles)}.`,
  );
}

export const throttleLines = (facts: Throttling): Evidence[] =>
  (facts?.throttles ?? []).map((one) => ({
    label: say`Throttled replication ${one.side === 'leader' ? 'from' : 'to'} ${named.broker(one.broker)}`,
    observed:
      one.bytesPerSec === null
        ? 'not measured: the exporter does not show it'
        : say`up to ${quantity(one.bytesPerSec, 'bytesPerSec')}`,
    threshold: say`a limit of ${quantity(rateOf(one), 'bytesPerSec')}`,
    source: sourceOf(METERS[one.side].metric),
  }));

/** A broker falls back on the default once its own rate is gone, so both have to go. */
function edits(throttles: Throttle[]) {
  const all = throttles.flatMap(({ side, broker, own, clusterWide }) => [
    { entity: `--entity-name ${broker}`, key: throttleRateKey(side), rate: own },
    { entity: '--entity-default', key: throttleRateKey(side), rate: clusterWide },
  ]);
  const set = all.filter(({ rate }) => rate !== null && rate < UNLIMITED);
  return groupBy(
    uniqBy(set, ({ entity, key }) => `${entity} ${key}`),
    ({ entity }) => entity,
  );
}

export function throttleAdvice(facts: Throttling): Advice[] {
  if (!facts) return [];
  const byEntity = [...edits(facts.throttles)];
  const alter = (entity: string) =>
    `${kafkaTool('kafka-configs', facts.bootstrap)} --alter --entity-type brokers ${entity}`;
  const scope = facts.throttles.some(({ clusterWide }) => clusterWide !== null)
    ? 'The cluster has it as a default, so this lifts it for every broker without a rate of its own.'
    : '';
  const cost = facts.reassigning
    ? 'A reassignment is running and would then copy at full speed, so raising the rate may be safer.'
    : 'Replicas then catch up at full speed, which takes network and disk from clients.';
  const forEach = (change: (own: (typeof byEntity)[number][1]) => string) =>
    byEntity.map(([entity, own]) => `${alter(entity)} ${change(own)}`).join(' && ');
  return [
    {
      text: ['Lift the replication throttle.', scope, cost].filter(Boolean).join(' '),
      command: forEach((own) => `--delete-config ${own.map(({ key }) => key).join()}`),
      undo: forEach((own) => `--add-config ${own.map(({ key, rate }) => `${key}=${rate}`).join()}`),
    },
  ];
}

/** The first step for a broker that is up, but whose replication is behind. */
export const replicaAction = (broker: number, facts: Throttling): Words =>
  isSurelyThrottled(facts)
    ? `${facts?.reassigning ? 'Raise' : 'Lift'} the replication throttle.`
    : say`Check the ${facts ? 'replication throttle, ' : ''}disk, GC and network link of ${named.broker(broker)}.`;
