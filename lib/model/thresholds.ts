type Unit = 'share' | 'count' | 'number';

const threshold = (value: number, unit: Unit, description: string) => ({
  value,
  unit,
  description,
});

/** The config schema and its reference page are made from this table. A share lies between 0 and 1. */
export const THRESHOLDS = {
  confirmPolls: threshold(3, 'count', 'Polls on which a condition must hold to become a finding.'),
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
  brokerAwaySeconds: threshold(
    120,
    'number',
    'A broker that is away or catching up for less than this is only `info`.',
  ),
  handlerIdle: threshold(
    0.3,
    'share',
    'Request handlers are saturated when idle for less than this share of the time.',
  ),
  networkIdle: threshold(0.3, 'share', 'The same for the network threads of a listener.'),
  linkShare: threshold(0.8, 'share', 'The link is saturated past this share of its speed.'),
  gcTimeShare: threshold(0.1, 'share', 'GC pressure is this share of the time spent collecting.'),
  storageMeanMs: threshold(
    15,
    'number',
    'Storage is slow past this mean local time of a produce request, where the disk explains it.',
  ),
  storageTailMs: threshold(
    500,
    'number',
    'Storage is slow past this p99 local time, however good the mean.',
  ),
  replicationWaitMs: threshold(
    60,
    'number',
    'Replication is slow when produce requests wait this long for followers.',
  ),
  flapDepartures: threshold(
    3,
    'count',
    'Departures of one replica from the ISR that count as flapping.',
  ),
  flapWindowSeconds: threshold(600, 'number', 'The time within which they are counted.'),
  errorShare: threshold(0.05, 'share', 'Share of one type of request that must fail.'),
  errorsPerSec: threshold(1, 'number', 'Fewer failures a second than this are never reported.'),
  latencyFactor: threshold(
    5,
    'number',
    'Produce latency is unusual at this many times its own past.',
  ),
  latencyFloorMs: threshold(
    100,
    'number',
    'Produce latency under this is never reported as unusual.',
  ),
  skewRatio: threshold(
    2,
    'number',
    'A topic is skewed when its heaviest partition takes this many times the lightest.',
  ),
  skewMinRecordsPerSec: threshold(
    50,
    'number',
    'Topics with less traffic than this are not judged for skew.',
  ),
  smallBatchRecords: threshold(5, 'number', 'A batch of fewer records than this is small.'),
  smallBatchHandlerShare: threshold(
    0.1,
    'share',
    'Small batches are reported when they cost a broker this share of its handler time.',
  ),
  capacityCpuShare: threshold(
    0.6,
    'share',
    'The capacity review plans to keep CPU under this share.',
  ),
  capacityDiskShare: threshold(0.85, 'share', 'The same for each broker’s disk.'),
  capacityReplicas: threshold(4000, 'count', 'The same for the replicas on one broker.'),
} as const;

export type Thresholds = Record<keyof typeof THRESHOLDS, number>;

export const DEFAULT_THRESHOLDS = Object.fromEntries(
  Object.entries(THRESHOLDS).map(([key, { value }]) => [key, value]),
) as Thresholds;
