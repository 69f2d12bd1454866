import { uniq } from 'es-toolkit';
import {
  isOffline,
  leadersOf,
  type PartitionState,
  type Settings,
} from '@/lib/model/admin-snapshot';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';
import { matchesAny } from '@/lib/model/name-pattern';
import { groupBy } from '../../group-by';
import { clientBytes, UNREAD } from '../broker-history';
import type { ResourceLimits } from '../resources';
import { createLoadShift, leaderWithout, MOVING_RESOURCES } from './load-shift';
import type { Load, MovingResource, Placement } from './load-shift';
import type { PeakTraffic } from './partition-loads';

/** Worst first. `tight` is past a planning limit, and `overloaded` past all that a broker has. */
export const OUTCOMES = ['unavailable', 'overloaded', 'tight', 'unknown', 'survives'] as const;
export type LossOutcome = (typeof OUTCOMES)[number];

export interface Affected {
  count: number;
  topics: string[];
}

export interface Strain {
  broker: number;
  resource: MovingResource;
  before: number;
  after: number;
  limit: number;
  ceiling: number;
}

export interface Loss {
  /** Null for the loss of one broker. */
  rack: string | null;
  lost: number[];
  outcome: LossOutcome;
  offline: Affected;
  underMinIsr: Affected;
  /** Those that take over leadership, the one that gains most traffic first. */
  heirs: { id: number; leadersGained: number; before: Load; after: Load }[];
  /** The survivor's resource that comes nearest to its limit. */
  strain: Strain | null;
  /** What could not be checked. */
  unknown: Words | null;
}

export interface FailoverFacts {
  placement: Placement;
  /** Null where no moment of the week has the traffic of every broker. */
  traffic: PeakTraffic | null;
  racks: Map<number, string | null>;
  topicConfigs: Map<string, Settings>;
  /** Patterns of topics whose outage is no failure. Their load still moves. */
  expectedTopics: string[];
  limits: ResourceLimits;
}

const NO_TRAFFIC: PeakTraffic = { brokers: new Map(), topics: [], rates: [] };

function affected(partitions: PartitionState[], { expectedTopics }: FailoverFacts): Affected {
  const counted = partitions.filter(({ topic }) => !matchesAny(expectedTopics, topic));
  return { count: counted.length, topics: uniq(counted.map(({ topic }) => topic)) };
}

/** Why the load after a loss cannot be told; null if it can. */
function loadBlindSpot({ placement, traffic }: FailoverFacts): Words | null {
  if (!traffic) return 'the traffic of the brokers was not measured this week';
  if (placement.atPeak.some(({ possibleLeaders }) => possibleLeaders)) {
    return 'Kafka did not name the leader of every partition';
  }
  const unseen = leadersOf(placement.atPeak).filter(
    (id) => clientBytes(traffic.brokers.get(id) ?? UNREAD) === null,
  );
  return unseen.length > 0 ? say`the traffic of ${named.brokers(unseen)} was not measured` : null;
}

function outcomeOf({ offline, underMinIsr, strain, unknown }: Omit<Loss, 'outcome'>): LossOutcome {
  if (offline.count + underMinIsr.count > 0) return 'unavailable';
  if (strain && strain.after > strain.ceiling) return 'overloaded';
  if (strain && strain.after > strain.limit) return 'tight';
  return unknown ? 'unknown' : 'survives';
}

const strainShare = ({ strain }: Pick<Loss, 'strain'>) =>
  strain ? strain.after / strain.limit : 0;

/** The loss of each broker and each rack, worst first. Empty without partition metadata. */
export function losses(facts: FailoverFacts): Loss[] {
  const { placement, traffic, racks, topicConfigs, limits } = facts;
  // One that has no leader already is an incident, whichever broker goes next.
  const online = placement.latest.filter((state) => !isOffline(state));
  const members = uniq(online.flatMap(({ isr }) => isr)).sort((a, b) => a - b);
  const blindSpot = loadBlindSpot(facts);
  const shift = createLoadShift(placement, blindSpot ? NO_TRAFFIC : (traffic ?? NO_TRAFFIC));
  const loadBefore = shift([]);
  const minIsrOf = ({ topic }: PartitionState) =>
    Number(topicConfigs.get(topic)?.['min.insync.replicas'] ?? NaN);

  function worstStrain(survivors: number[], loadAfter: (broker: number) => Load): Strain | null {
    const strains = survivors.flatMap((broker) => {
      const [loaded, usual] = [loadAfter(broker), loadBefore(broker)];
      return MOVING_RESOURCES.flatMap((resource) => {
        const [before, after, limit] = [usual[resource], loaded[resource], limits[resource]];
        // What the loss adds nothing to is a matter for the forecast.
        if (before === null || after === null || !limit || after < before) return [];
        return { broker, resource, before, after, ...limit };
      });
    });
    return strains.sort((a, b) => b.after / b.limit - a.after / a.limit)[0] ?? null;
  }

  function lose(lost: number[], rack: string | null): Loss {
    const touched = online.filter(({ isr }) => isr.some((id) => lost.includes(id)));
    const byLeader = groupBy(touched, (partition) => leaderWithout(partition, lost));
    const isShort = (partition: PartitionState) => {
      const left = partition.isr.filter((id) => !lost.includes(id)).length;
      return left > 0 && left < Math.min(minIsrOf(partition), partition.replicas.length);
    };
    const loadAfter = shift(lost);
    const gain = (heir: Loss['heirs'][number]) =>
      (heir.after.clientBytesIn ?? 0) - (heir.before.clientBytesIn ?? 0);
    const heirs = [...byLeader]
      .flatMap(([id, led]) => {
        const leadersGained = led.filter(({ leader }) => leader !== null && leader !== id).length;
        if (id === null || leadersGained === 0) return [];
        return { id, leadersGained, before: loadBefore(id), after: loadAfter(id) };
      })
      .sort((a, b) => gain(b) - gain(a) || b.leadersGained - a.leadersGained);
    const strain = blindSpot
      ? null
      : worstStrain(
          heirs.map(({ id }) => id),
          loadAfter,
        );

    const unknown =
      blindSpot ??
      (heirs.some(({ after }) => after.handlers === null)
        ? 'handler use was not measured'
        : null) ??
      (touched.some((each) => Number.isNaN(minIsrOf(each)))
        ? 'min.insync.replicas could not be read'
        : null);
    const loss = {
      rack,
      lost,
      offline: affected(byLeader.get(null) ?? [], facts),
      underMinIsr: affected(touched.filter(isShort), facts),
      heirs,
      strain,
      unknown,
    };
    return { ...loss, outcome: outcomeOf(loss) };
  }

  const byRack = [...groupBy(members, (id) => racks.get(id) ?? null)];
  return [
    ...members.map((id) => lose([id], null)),
    ...byRack.flatMap(([rack, ids]) => (rack === null ? [] : lose(ids, rack))),
  ].sort(
    (a, b) =>
      OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome) || strainShare(b) - strainShare(a),
  );
}
