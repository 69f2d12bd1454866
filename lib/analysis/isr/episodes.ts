import { isOffline, type PartitionState } from '@/lib/model/admin-snapshot';
import type { Coverage } from '@/lib/model/finding';
import type { TimeRange } from '@/lib/model/time-range';

export type ReplicaRole = 'leader' | 'in-sync' | 'out';

/** A stretch in which one replica kept its role. */
export interface Episode extends TimeRange {
  role: ReplicaRole;
  /** When it took the role, which may be before the range. */
  since: number;
  /** Who led at that moment. */
  leader: number | null;
  possibleLeaders?: number[];
}

export interface ReplicaLane {
  broker: number;
  episodes: Episode[];
}

function roleOf(broker: number, state: PartitionState): ReplicaRole {
  if (broker === state.leader) return 'leader';
  // An offline partition keeps its last replica in the ISR, though that one serves nothing.
  return !isOffline(state) && state.isr.includes(broker) ? 'in-sync' : 'out';
}

/** `states` are oldest first; each holds until the next, or until its topic was deleted. */
export function replicaLanes(
  states: (PartitionState & { at: number; until?: number | null })[],
  range: TimeRange,
): ReplicaLane[] {
  const lanes = new Map<number, Episode[]>();
  states.forEach((state, index) => {
    const [from, to] = [
      Math.max(state.at, range.from),
      Math.min(state.until ?? states[index + 1]?.at ?? range.to, range.to),
    ];
    if (to < from) return;
    const { at: since, leader, possibleLeaders } = state;
    for (const broker of state.replicas) {
      const episodes = lanes.get(broker) ?? [];
      const [role, last] = [roleOf(broker, state), episodes.at(-1)];
      if (last?.role === role && last.to === from) last.to = to;
      else episodes.push({ role, from, to, since, leader, possibleLeaders });
      lanes.set(broker, episodes);
    }
  });
  return [...lanes]
    .map(([broker, episodes]) => ({ broker, episodes }))
    .sort((a, b) => a.broker - b.broker);
}

/** The parts of the range in which ISR members were not being read. A late poll is no gap. */
export function unobservedSpans(coverage: Coverage[], range: TimeRange): TimeRange[] {
  const gaps: TimeRange[] = [];
  let seenUntil = range.from;
  let slackMs = 0;
  for (const { since, until, intervalMs, made, metricsOnly } of coverage) {
    if (metricsOnly) continue;
    if (!made.some(({ kind, brokers }) => kind === 'isr-flapping' && brokers.length === 0))
      continue;
    slackMs = 2 * intervalMs;
    if (since - seenUntil > slackMs) gaps.push({ from: seenUntil, to: since });
    seenUntil = Math.max(seenUntil, until);
  }
  if (range.to - seenUntil > slackMs) gaps.push({ from: seenUntil, to: range.to });
  return gaps;
}
