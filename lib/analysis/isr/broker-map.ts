import type { ReplicaCount } from '@/lib/model/isr';
import type { TimeRange } from '@/lib/model/time-range';
import { groupBy } from '../group-by';

/** A stretch in which a broker was out of `out` ISRs, of the `held` partitions that it had. */
export interface OutSpan extends TimeRange {
  out: number;
  held: number;
  /** It joins shorter stretches, and has the figures of the worst of them. */
  isPeak: boolean;
}

export interface BrokerRow {
  broker: number;
  rack: string | null;
  /** When it was seen to hold replicas. Outside `spans` they were all in sync. */
  seen: TimeRange[];
  spans: OutSpan[];
  /** Null where it was not seen at any time, or at the end of the range. */
  mostOut: number | null;
  atEnd: { out: number; held: number } | null;
}

export interface IsrMap {
  /** Those that were out first, by rack. */
  brokers: BrokerRow[];
  /** When the members of ISRs were not being read. */
  unseen: TimeRange[];
}

/** Stretches shorter than this share of the range are joined, so that a row has few enough to draw. */
const FINEST_SHARE = 1 / 60;

type Step = Omit<ReplicaCount, 'broker'>;

/** Adds up counts that overlap. A stored state goes on through a gap, but nothing is known of it then. */
function stepsOf(counts: ReplicaCount[], unseen: TimeRange[]): Step[] {
  const edges = [
    ...counts.flatMap(({ from, to, held, out }) => [
      { at: from, held, out, gaps: 0 },
      { at: to, held: -held, out: -out, gaps: 0 },
    ]),
    ...unseen.flatMap(({ from, to }) => [
      { at: from, held: 0, out: 0, gaps: 1 },
      { at: to, held: 0, out: 0, gaps: -1 },
    ]),
  ].sort((a, b) => a.at - b.at);
  const steps: Step[] = [];
  let [held, out, gaps] = [0, 0, 0];
  edges.forEach((edge, index) => {
    [held, out, gaps] = [held + edge.held, out + edge.out, gaps + edge.gaps];
    const [from, to] = [edge.at, edges[index + 1]?.at ?? edge.at];
    if (to > from && held > 0 && gaps === 0) steps.push({ from, to, held, out });
  });
  return steps;
}

function spansOf(steps: Step[], finestMs: number): OutSpan[] {
  const spans: OutSpan[] = [];
  for (const step of steps.filter(({ out }) => out > 0)) {
    const last = spans.at(-1);
    if (last?.to === step.from && last.out === step.out && last.held === step.held) {
      last.to = step.to;
    } else if (last && step.to - last.from <= finestMs) {
      const { out, held } = step.out > last.out ? step : last;
      Object.assign(last, { to: step.to, out, held, isPeak: true });
    } else spans.push({ ...step, isPeak: false });
  }
  return spans;
}

function joined(steps: Step[]): TimeRange[] {
  const ranges: TimeRange[] = [];
  for (const { from, to } of steps) {
    const last = ranges.at(-1);
    if (last?.to === from) last.to = to;
    else ranges.push({ from, to });
  }
  return ranges;
}

interface MapFacts {
  range: TimeRange;
  /** Those that hold at the end of the range go a millisecond past it. */
  counts: ReplicaCount[];
  unseen: TimeRange[];
  rackOf: (broker: number) => string | null;
}

export function mapBrokers({ range, counts, unseen, rackOf }: MapFacts): IsrMap {
  const blind = unseen.map(({ from, to }) => ({ from, to: to < range.to ? to : to + 1 }));
  const cut = <Span extends TimeRange>(span: Span) => ({
    ...span,
    to: Math.min(span.to, range.to),
  });
  const rows = [...groupBy(counts, ({ broker }) => broker)].map(([broker, own]): BrokerRow => {
    const steps = stepsOf(own, blind);
    const spans = spansOf(steps, FINEST_SHARE * (range.to - range.from));
    const last = steps.at(-1);
    return {
      broker,
      rack: rackOf(broker),
      seen: joined(steps).map(cut),
      spans: spans.map(cut),
      mostOut: last ? Math.max(0, ...spans.map(({ out }) => out)) : null,
      atEnd: last && last.to > range.to ? { out: last.out, held: last.held } : null,
    };
  });
  const brokers = rows.sort(
    (a, b) =>
      Number(!a.mostOut) - Number(!b.mostOut) ||
      (a.rack ?? '').localeCompare(b.rack ?? '', 'en') ||
      a.broker - b.broker,
  );
  return { brokers, unseen };
}
