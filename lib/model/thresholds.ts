import type { CauseThresholds, FindingKind } from './finding';

export interface Threshold {
  value: number;
  /** A share lies between 0 and 1. */
  unit: 'share' | 'count' | 'number';
  description: string;
}

export const threshold = (
  value: number,
  unit: Threshold['unit'],
  description: string,
): Threshold => ({ value, unit, description });

/** Those that belong to no one cause. */
export const GENERAL_THRESHOLDS = {
  confirmPolls: threshold(
    3,
    'count',
    'Polls on which a condition must hold to become a finding. Polls over 10 s apart count for more.',
  ),
  clearPolls: threshold(3, 'count', 'Polls on which it must be absent for the finding to end.'),
  hysteresis: threshold(
    0.25,
    'share',
    'How far back past its threshold a value must go before an open finding lets go of it.',
  ),
  incidentQuietSeconds: threshold(
    60,
    'number',
    'A finding that returns within this time continues its incident.',
  ),
  warmUpSeconds: threshold(
    45,
    'number',
    'After a broker starts, its latency, GC and network threads are not judged for this long.',
  ),
  capacityCpuShare: threshold(
    0.6,
    'share',
    'The capacity review plans to keep CPU under this share.',
  ),
  capacityDiskShare: threshold(0.85, 'share', 'The same for each broker’s disk.'),
  capacityReplicas: threshold(4000, 'count', 'The same for the replicas on one broker.'),
};

export type Thresholds = Record<
  keyof typeof GENERAL_THRESHOLDS | CauseThresholds[FindingKind],
  number
>;
