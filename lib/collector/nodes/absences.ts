import { sum, union } from 'es-toolkit';
import { measured } from '@/lib/analysis/statistics';
import type { BrokerSignal } from '@/lib/model/broker-signals';
import { FENCED_WITHIN_MS, type Absence, type NodeSample } from '@/lib/model/samples';
import { SECOND_MS } from '@/lib/model/time-range';
import { unreadSample } from './node-tracker';

/** Scrapes are staggered, so the others may show its loss a poll before it is missed itself. */
const POLLS_KEPT = 2;
const LONGEST_STOP_MS = 180 * SECOND_MS;

const GONE = { code: 'other', message: 'It is no longer among the metrics targets.' } as const;

type Counts = Map<number, Record<'leaders' | 'replicas' | 'short', number | null>>;

interface Silence {
  since: number;
  lastReadAt?: number;
  /** Every broker's counts before it; empty if it was never read. */
  before: Counts;
  ledBefore: number | null;
  /** Every replica has been in sync since, so it ran on and only its exporter failed. */
  ranOn?: true;
  absence?: Absence;
}

const isReadBroker = ({ role, status }: NodeSample) => role === 'broker' && status === 'read';

const countsOf = (nodes: NodeSample[]): Counts =>
  new Map(
    nodes.filter(isReadBroker).map(({ nodeId, signals }) => [
      nodeId,
      {
        leaders: signals.leaderCount,
        replicas: signals.partitionCount,
        short: signals.underReplicatedPartitions,
      },
    ]),
  );

/** Over the brokers that have the count both times; null if none has. */
function growth(before: Counts, now: Counts, count: 'leaders' | 'replicas' | 'short') {
  const changes = [...now].flatMap(([id, counts]) => {
    const [was, is] = [before.get(id)?.[count] ?? null, counts[count]];
    return was === null || is === null ? [] : is - was;
  });
  return changes.length > 0 ? sum(changes) : null;
}

const valuesOf = (nodes: NodeSample[], signal: BrokerSignal) =>
  measured(nodes.map(({ signals }) => signals[signal]));

/** `led` is how many partitions all the silent brokers led. */
function absenceOf(
  { since, lastReadAt, before, ledBefore, ranOn, absence }: Silence,
  nodes: NodeSample[],
  { led, isSettled }: { led: number | null; isSettled: boolean },
): Absence | undefined {
  const now = countsOf(nodes);
  const short = valuesOf(nodes.filter(isReadBroker), 'underReplicatedPartitions');
  if (short.length === 0) return absence && { ...absence, sure: false };
  const offline = valuesOf(nodes, 'offlinePartitions');
  if (sum(short) + sum(offline) === 0) return undefined;
  // What it led has long been handed over, and topics may have come and gone since.
  if (absence?.sure && (absence.leaderless === 0 || offline.length > 0)) return absence;

  const [takenOver, added] = [growth(before, now, 'leaders'), growth(before, now, 'replicas')];
  // A topic that was deleted meanwhile took as many leaders with it as replicas, at most.
  const deleted = Math.max(0, -(added ?? 0));
  const keepsLeading =
    Boolean(ledBefore || ranOn) && takenOver !== null && takenOver + deleted <= 0;
  const wasShortAlready = !ledBefore && (growth(before, now, 'short') ?? 1) <= 0;
  if ((keepsLeading || wasShortAlready) && sum(offline) === 0) return undefined;

  const seen = { since, lastReadAt, takenOver: ledBefore && added === 0 ? takenOver : null };
  if (takenOver === null || led === null) return { ...seen, sure: false, leaderless: 0 };
  const left = Math.max(0, led - takenOver);
  const leaderless = isSettled && added === 0 && offline.length === 0 ? left : 0;
  // Once topics have come or gone, the sums can hide a partition whose only replica it held.
  const isAccountedFor = !added && (left === 0 || leaderless > 0);
  return { ...seen, sure: isAccountedFor || offline.length > 0, leaderless };
}

/**
 * Without the admin API, a silent exporter alone proves nothing. Its broker is down if the others
 * also count partitions short of a replica, and have taken over those that it led.
 */
export function createAbsences() {
  let lately: Counts[] = [];
  /** The last counts with no partition short. A broker that stops cleanly hands over long before it falls silent. */
  let calm = { at: -Infinity, counts: new Map() as Counts };
  const silences = new Map<number, Silence>();
  const readAt = new Map<number, number>();

  function begin(id: number, at: number): Silence {
    const known = at - calm.at <= LONGEST_STOP_MS ? [calm.counts, ...lately] : lately;
    const before = known.find((counts) => counts.has(id)) ?? (new Map() as Counts);
    return {
      since: at,
      lastReadAt: readAt.get(id),
      before,
      ledBefore: before.get(id)?.leaders ?? null,
    };
  }

  /** Gives the nodes, with `absence` set on those that seem to be down. */
  return (nodes: NodeSample[], at: number, intervalMs: number): NodeSample[] => {
    const byId = new Map(nodes.map((node) => [node.nodeId, node]));
    const failed = nodes.filter(({ role, status }) => role === 'broker' && status === 'failed');
    const unlisted = [...(lately.at(-1)?.keys() ?? [])].filter((id) => !byId.has(id));
    for (const id of [...failed.map(({ nodeId }) => nodeId), ...unlisted])
      if (!silences.has(id)) silences.set(id, begin(id, at));
    for (const node of nodes) if (node.status === 'read') silences.delete(node.nodeId);
    const counts = countsOf(nodes);
    for (const id of counts.keys()) readAt.set(id, at);
    if (counts.size > 0 && nodes.every(({ status }) => status !== 'pending'))
      lately = [...lately, counts].slice(-POLLS_KEPT);
    const isCalm = [...counts.values()].every(({ short }) => short === 0);
    if (
      isCalm &&
      counts.size > 0 &&
      nodes.every(({ role, status }) => role !== 'broker' || status === 'read')
    )
      calm = { at, counts };

    const vanished: NodeSample[] = [];
    for (const [id, silence] of silences) {
      const isSettled = at - silence.since >= FENCED_WITHIN_MS + intervalMs;
      if (isSettled && isCalm && counts.size > 0)
        Object.assign(silence, { ranOn: true, before: new Map([...silence.before, ...counts]) });
      const suspects = [...silences].flatMap(([other, { ranOn }]) => (ranOn ? [] : other));
      const ledEach = union(suspects, [id])
        .filter((other) => silence.before.has(other))
        .map((other) => silence.before.get(other)?.leaders ?? NaN);
      const led = ledEach.length > 0 && !Number.isNaN(sum(ledEach)) ? sum(ledEach) : null;
      const isExcused = silence.ranOn && !silence.absence && suspects.length > 0;
      const absence = isExcused ? undefined : absenceOf(silence, nodes, { led, isSettled });
      silence.absence = absence;
      const node = byId.get(id);
      if (node) node.absence = absence;
      else if (absence) {
        const sample = unreadSample(id, 'broker', 'failed', intervalMs / SECOND_MS);
        vanished.push({ ...sample, failure: GONE, absence });
      } else if (isSettled) silences.delete(id);
    }
    return [...nodes, ...vanished].sort((a, b) => a.nodeId - b.nodeId);
  };
}
