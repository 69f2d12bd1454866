import { uniq } from 'es-toolkit';
import { measured } from '@/lib/analysis/statistics';
import { CAUSES } from '@/lib/causes/causes';
import { BROKER_ROWS, type BrokerSignal } from '@/lib/model/broker-signals';
import type { BrokerSummary } from '@/lib/model/history';
import type { Thresholds } from '@/lib/model/thresholds';
import type { PassedCheck } from '@/lib/model/triage';
import { UNIT_FORMATS } from '@/lib/model/units';

export interface MeasuredCheck extends PassedCheck {
  /** Its worst reading in the range, and the limit. Null where it has no number, or none is stored. */
  margin: { worst: string; limit?: string } | null;
}

type Extremes = Pick<BrokerSummary, 'id' | 'role' | 'lowest' | 'highest'>;

export const marginSignals = (passed: PassedCheck[]): BrokerSignal[] =>
  uniq(passed.flatMap(({ kind }) => CAUSES[kind].margin?.signals ?? []));

function marginOf({ kind, brokers }: PassedCheck, nodes: Extremes[], thresholds: Thresholds) {
  const { margin } = CAUSES[kind];
  const [signal] = margin?.signals ?? [];
  if (!margin || !signal) return null;
  const { unit, worst: end = 'highest' } = BROKER_ROWS[signal];
  const readings = nodes
    .filter(({ id, role }) => role === 'broker' && (brokers?.includes(id) ?? true))
    .flatMap((node) => measured(margin.signals.map((one) => node[end][one])).slice(0, 1));
  if (readings.length === 0) return null;
  const worst = end === 'lowest' ? Math.min(...readings) : Math.max(...readings);
  const format = UNIT_FORMATS[unit];
  const words = margin.words(format(worst));
  if (!margin.limit) return { worst: words };
  const limit = thresholds[margin.limit];
  const isPast = end === 'lowest' ? worst < limit : worst > limit;
  const why = isPast ? ', but that reading alone makes no finding' : '';
  return { worst: words, limit: `the limit is ${format(limit)}${why}` };
}

/** Each check with its number, from the brokers on which it passed. */
export const withMargins = (
  passed: PassedCheck[],
  nodes: Extremes[],
  thresholds: Thresholds,
): MeasuredCheck[] =>
  passed.map((check) => ({ ...check, margin: marginOf(check, nodes, thresholds) }));
