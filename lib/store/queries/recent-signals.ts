import { BROKER_SIGNALS, unmeasuredSignals } from '@/lib/model/broker-signals';
import type { DiagnosisMemory } from '@/lib/model/poll-batch';
import type { TimeRange } from '@/lib/model/time-range';
import { signalValues } from '../series/cell-values';
import { KINDS } from '../series/kinds';
import { readFrames } from '../series/read-frames';
import { keysById } from '../series/series-keys';
import { Tally } from '../series/tally';
import { POLLS } from '../series/tiers';
import type { Sql } from '../sql';

/** Each broker's signals in each poll, oldest first. */
export async function recentSignals(
  sql: Sql,
  clusterId: number,
  { from, to }: TimeRange,
): Promise<DiagnosisMemory['signals']> {
  const keys = keysById<'broker'>(BROKER_SIGNALS.map((signal) => [signal]));
  const frames = await readFrames(
    sql,
    { clusterId, kind: KINDS.broker },
    { tier: POLLS, from, before: to + 1 },
  );
  return frames
    .sort((a, b) => a.at - b.at || a.source - b.source)
    .map((frame) => {
      const tally = new Tally(KINDS.broker.fields);
      tally.add(frame);
      const signals = unmeasuredSignals();
      for (const row of tally.rows) {
        const signal = keys.get(row.id)?.[0];
        if (signal) signals[signal] = signalValues(signal, tally.cell(row)).value;
      }
      return { at: frame.at, brokerId: frame.source, signals };
    });
}
