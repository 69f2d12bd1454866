import { sumBy, uniq } from 'es-toolkit';
import { groupBy } from '@/lib/analysis/group-by';
import { measured } from '@/lib/analysis/statistics';
import { CAUSES } from '@/lib/causes/causes';
import { BROKER_ROWS, type BrokerSignal } from '@/lib/model/broker-signals';
import type { DiagnosisSettings } from '@/lib/model/cluster-settings';
import type { FindingKind } from '@/lib/model/finding';
import type { BrokerLine, BrokerSummary, PeakLag, TimeSeries } from '@/lib/model/history';
import type { PartitionCount } from '@/lib/model/isr';
import type { Thresholds } from '@/lib/model/thresholds';
import type { PassedCheck } from '@/lib/model/triage';
import { formatCount, formatDuration, formatShare, UNIT_FORMATS } from '@/lib/model/units';

interface Numbers {
  /** Its worst reading in the range or, for a plain yes or no, how much there was to check. */
  reading?: string;
  limit?: string;
}

export interface MeasuredCheck extends PassedCheck, Numbers {}

/** What was stored of the range. Each is read only if a check that passed needs it. */
export interface Readings {
  nodes(
    signals: BrokerSignal[],
  ): Promise<Pick<BrokerSummary, 'id' | 'role' | 'up' | 'lowest' | 'highest'>[]>;
  traffic(signals: BrokerSignal[]): Promise<TimeSeries<BrokerLine>>;
  volumes(): Promise<{ broker: number; peakShare: number }[]>;
  lags(): Promise<PeakLag[]>;
  /** These two are as of the end of the range, and empty where they are not known. */
  partitions(): Promise<PartitionCount[]>;
  quotas(): Promise<unknown[]>;
}

interface Measuring extends Pick<DiagnosisSettings, 'thresholds' | 'linkBytesPerSec'> {
  read: Readings;
  passedOn: (broker: number) => boolean;
  /** The brokers on which it passed, with every check's signals. */
  brokers: Awaited<ReturnType<Readings['nodes']>>;
}

const LINK_WAYS: BrokerSignal[][] = [
  ['bytesInPerSec', 'replicationBytesInPerSec'],
  ['bytesOutPerSec', 'replicationBytesOutPerSec'],
];

const { seconds } = UNIT_FORMATS;

const highestOf = (values: (number | null | undefined)[]) =>
  measured(values).reduce<number | null>((most, value) => Math.max(most ?? value, value), null);

const theLimit = (limit: string, isPast: boolean) =>
  `the limit is ${limit}${isPast ? ', but that reading alone makes no finding' : ''}`;

const atTheEnd = (count: number, noun: string): Numbers =>
  count > 0 ? { reading: `${formatCount(count, noun)} in all, at the end of the range` } : {};

const partitions = async ({ read }: Measuring) =>
  atTheEnd(
    sumBy(await read.partitions(), (topic) => topic.partitions),
    'partition',
  );

const volumesOf = async ({ read, passedOn }: Measuring) =>
  (await read.volumes()).filter(({ broker }) => passedOn(broker));

async function link({ read, passedOn, linkBytesPerSec, thresholds }: Measuring): Promise<Numbers> {
  if (linkBytesPerSec === null) return {};
  const { times, stepMs, lines } = await read.traffic(LINK_WAYS.flat());
  const own = lines.filter(({ brokerId }) => passedOn(brokerId));
  // Step by step, as the peaks of clients and of replication need not coincide.
  const totals = [...groupBy(own, ({ brokerId }) => brokerId).values()].flatMap((ofBroker) =>
    LINK_WAYS.flatMap((way) => {
      const parts = way.map((signal) => ofBroker.find((line) => line.signal === signal));
      return times.map((_, step) => {
        const known = measured(parts.map((part) => part?.values[step]));
        return known.length === way.length ? sumBy(known, (rate) => rate) : null;
      });
    }),
  );
  const busiest = highestOf(totals);
  if (busiest === null) return {};
  const share = busiest / linkBytesPerSec;
  return {
    reading: `links ${formatShare(share)} full at most, in means over ${formatDuration(stepMs)}`,
    limit: theLimit(formatShare(thresholds.linkShare), share > thresholds.linkShare),
  };
}

async function lag({ read, thresholds }: Measuring): Promise<Numbers> {
  const lags = await read.lags();
  const records = highestOf(lags.map(({ lagRecords }) => lagRecords));
  const age = highestOf(lags.map(({ lagSeconds }) => lagSeconds));
  const behind = age ? ` and about ${seconds(age)}` : '';
  return {
    ...(records !== null && {
      reading: `highest lag measured ${formatCount(Math.round(records), 'record')}${behind}`,
    }),
    limit: `the limit is ${seconds(thresholds.consumerBehindSeconds)}, unless more is usual or expected of the group`,
  };
}

/** For the checks that no one signal of the brokers measures. */
const MEASURES: Partial<Record<FindingKind, (on: Measuring) => Numbers | Promise<Numbers>>> = {
  'client-throttled': async ({ read }) => atTheEnd((await read.quotas()).length, 'quota'),
  'broker-down': ({ brokers }) => atTheEnd(brokers.filter(({ up }) => up).length, 'broker'),
  'partition-offline': partitions,
  'under-min-isr': partitions,
  'under-replicated': partitions,
  'link-saturated': link,
  'consumer-behind': lag,
  async 'disk-failed'(on) {
    const { length } = await volumesOf(on);
    return length > 0 ? { reading: `${formatCount(length, 'volume')} read` } : {};
  },
  async 'disk-filling'(on) {
    const fullest = highestOf((await volumesOf(on)).map(({ peakShare }) => peakShare));
    return {
      ...(fullest !== null && { reading: `volumes ${formatShare(fullest)} full at most` }),
      limit: `the limit is growth that would fill one within ${seconds(on.thresholds.diskFullSeconds)}`,
    };
  },
  'compaction-stopped'({ brokers }) {
    const most = highestOf(brokers.map(({ highest }) => highest.uncleanablePartitions));
    if (most === null) return {};
    return { reading: `${formatCount(most, 'uncleanable partition')} on a broker at most` };
  },
  // What these judge is not stored while they pass.
  'isr-flapping': ({ thresholds }) => ({
    limit: `the limit is ${formatCount(thresholds.flapDepartures, 'departure')} of one replica within ${seconds(thresholds.flapWindowSeconds)}`,
  }),
  'transaction-stuck': ({ thresholds }) => ({
    limit: `the limit is ${seconds(thresholds.transactionOpenSeconds)}`,
  }),
  'voter-lagging': ({ thresholds }) => ({
    limit: `the limit is ${seconds(thresholds.voterLagSeconds)} behind the active one`,
  }),
  'records-expiring': ({ thresholds }) => ({
    limit: `the limit is ${seconds(thresholds.expiringWithinSeconds)} until unread records are deleted, once they have used ${formatShare(thresholds.expiringRetentionShare)} of their retention`,
  }),
};

function bySignal(kind: FindingKind, brokers: Measuring['brokers'], limits: Thresholds): Numbers {
  const { margin } = CAUSES[kind];
  const [signal] = margin?.signals ?? [];
  if (!margin || !signal) return {};
  const { unit, worst: end = 'highest' } = BROKER_ROWS[signal];
  const readings = brokers.flatMap((node) =>
    measured(margin.signals.map((one) => node[end][one])).slice(0, 1),
  );
  if (readings.length === 0) return {};
  const worst = end === 'lowest' ? Math.min(...readings) : Math.max(...readings);
  const format = UNIT_FORMATS[unit];
  const reading = margin.words(format(worst));
  if (!margin.limit) return { reading };
  const limit = limits[margin.limit];
  return {
    reading,
    limit: theLimit(format(limit), end === 'lowest' ? worst < limit : worst > limit),
  };
}

/** Each check with its numbers, from the brokers on which it passed. */
export async function withMargins(
  passed: PassedCheck[],
  read: Readings,
  { thresholds, linkBytesPerSec }: Pick<DiagnosisSettings, 'thresholds' | 'linkBytesPerSec'>,
): Promise<MeasuredCheck[]> {
  if (passed.length === 0) return [];
  const signals = passed.flatMap(({ kind }) => CAUSES[kind].margin?.signals ?? []);
  const nodes = await read.nodes(uniq([...signals, 'uncleanablePartitions']));
  return Promise.all(
    passed.map(async (check) => {
      const passedOn = (id: number) => check.brokers?.includes(id) ?? true;
      const brokers = nodes.filter(({ id, role }) => role === 'broker' && passedOn(id));
      const on = { read, passedOn, brokers, thresholds, linkBytesPerSec };
      const numbers = await MEASURES[check.kind]?.(on);
      return { ...check, ...(numbers ?? bySignal(check.kind, brokers, thresholds)) };
    }),
  );
}
