import { uniq } from 'es-toolkit';
import { observing, scrape } from '@/lib/collector/testing/polls';
import { BULK_REQUEST, interpretBulkReply } from '@/lib/jmx-exporter-client/jolokia/bulk-read';
import { CHECKING_METRICS } from '@/lib/jmx-exporter-client/metrics';
import { WITNESSES } from '@/lib/jmx-exporter-client/page/blind-spots';
import type { Findings } from '@/lib/jmx-exporter-client/page/interpret-page';
import { tagsText } from '@/lib/jmx-exporter-client/testing/reading';
import type { BrokerSignal } from '@/lib/model/broker-signals';
import { MBEANS } from '@/lib/model/mbeans';
import type { RawPoll } from '@/lib/model/raw-poll';
import type { Reading } from '@/lib/model/scrape';

/** Jolokia's reply for every MBean that Brakelight reads. No mapping is involved in it. */
export interface Testimony {
  fromMs: number;
  toMs: number;
  reply: unknown;
}

/** A page, between two testimonies. */
export interface Capture {
  page: string;
  before: Testimony;
  after: Testimony;
}

const WITH_RATES = BULK_REQUEST.replaceAll('"Count"', '"Count","OneMinuteRate"');

async function testimonyOf(jolokiaUrl: string): Promise<Testimony> {
  const fromMs = Date.now();
  const reply: unknown = await (
    await fetch(jolokiaUrl, { method: 'POST', body: WITH_RATES })
  ).json();
  return { fromMs, toMs: Date.now(), reply };
}

export async function capture(url: string, jolokiaUrl: string): Promise<Capture> {
  const before = await testimonyOf(jolokiaUrl);
  const response = await fetch(url);
  const page = await response.text();
  if (!response.ok)
    throw new Error(`The exporter answered ${response.status}: ${page.slice(0, 150)}`);
  return { page, before, after: await testimonyOf(jolokiaUrl) };
}

const countsOf = ({ reply }: Testimony) => interpretBulkReply(reply).readings;

/** The same readings, with each meter's one-minute rate in the place of its count. */
function ratesOf(testimony: Testimony): Reading[] {
  const text = JSON.stringify(testimony.reply, (_, value: Record<string, unknown> | null) =>
    typeof value?.OneMinuteRate === 'number' ? { ...value, Count: value.OneMinuteRate } : value,
  );
  return countsOf({ ...testimony, reply: JSON.parse(text) });
}

const keyOf = ({ metric, tags }: Reading) => `${metric} ${tagsText(tags)}`;

/** These can be anywhere between two testimonies. */
const JUMPY =
  /Muted|QueueSize|Purgatory|Delayed|LagMs|heapUsed|connectionCount|P50|P99|ThrottleTime|ThreadPercent|ByteRate|mutationRate|AcceptRate|ConnectionRate/;
const SLACK = { counter: 1e-9, other: 0.05 };
/** The JVM's own series are rounded, or measured apart from its MBeans. */
const JVM_SLACK = 0.02;
const MEAN_MARGIN_MS = 0.1;

function wrongOnes(readings: Reading[], witnessed: Reading[][], isRate: boolean): string[] {
  const sides = witnessed.map((side) => new Map(side.map((one) => [keyOf(one), one.value])));
  return readings.flatMap((reading) => {
    const [key, { metric, value }] = [keyOf(reading), reading];
    if (!sides.some((side) => side.has(key))) return `${key} is no MBean`;
    const seen = sides.map((side) => side.get(key) ?? 0);
    const { kind, objectName } = MBEANS[metric];
    if (value === null) return seen.includes(0) ? [] : `${key} has no value`;
    const slack = objectName.startsWith('java.')
      ? JVM_SLACK
      : SLACK[kind === 'counter' && !isRate ? 'counter' : 'other'];
    // Delays are few and long: one more or less moves their mean, and flips their p99 to or from 0.
    const isOfDelays = reading.tags.phase === 'Throttle' && kind !== 'counter';
    const [least, most] =
      JUMPY.test(metric) || isOfDelays
        ? [isOfDelays ? 0 : Math.min(...seen) / 10 - 5, Math.max(...seen) * 10 + 1000]
        : [Math.min(...seen) * (1 - slack), Math.max(...seen) * (1 + slack)];
    // On a young broker a mean sinks, and leaps with one slow request.
    const margin = kind === 'lifetime-mean' ? MEAN_MARGIN_MS : 0;
    return value >= least - margin && value <= most + margin
      ? []
      : `${key} is ${value}, not ${seen.join(' to ')}`;
  });
}

/** Each reading must be an MBean's, with its value, and each metric that is not read a blind spot. */
export function disagreements(found: Findings, { before, after }: Capture): string[] {
  // Without the rule file, a page cannot show whether its broker has these.
  const excused = found.mappings?.some(({ by }) => by === 'rule-file')
    ? []
    : Object.keys(WITNESSES);
  const { readings, oneMinuteRates = [], dropped, unproven = [] } = found;
  const told = [...readings, ...oneMinuteRates].map(({ metric }) => metric);
  const silent = uniq(countsOf(before).map(({ metric }) => metric)).filter(
    (metric) =>
      ![...told, ...dropped, ...unproven, ...excused, ...CHECKING_METRICS].includes(metric),
  );
  return [
    ...wrongOnes(readings, [before, after].map(countsOf), false),
    ...wrongOnes(oneMinuteRates, [before, after].map(ratesOf), true),
    ...silent.map((metric) => `${metric} is neither read nor a blind spot`),
  ];
}

const RATES: BrokerSignal[] = [
  'bytesInPerSec',
  'bytesOutPerSec',
  'messagesInPerSec',
  'produceRequestsPerSec',
];

/**
 * How far the collector's signals between two captures are from those that Jolokia gives. Where the
 * page has one-minute rates, Jolokia's are used too. Null for what the page does not carry.
 */
export function signalErrors(
  captures: [Capture, Capture],
  read: (page: string) => Findings,
  cluster: Partial<RawPoll>,
): { idle: number | null; rate: number | null } {
  const middleOf = ({ before, after }: Capture) => (before.toMs + after.fromMs) / 2;
  const intervalMs = middleOf(captures[1]) - middleOf(captures[0]);
  function signalsOf(findingsOf: (one: Capture) => Partial<Findings>) {
    const { poll } = observing();
    const samples = captures.map((one, index) => {
      const scrapes = [scrape([], findingsOf(one))];
      return poll((index * intervalMs) / 1000, {
        ...cluster,
        scheduledAt: middleOf(one),
        intervalMs,
        scrapes,
      }).observation.nodes[0];
    });
    return samples[1]?.signals;
  }
  const ours = signalsOf(({ page }) => read(page));
  const lagging = new Set(read(captures[1].page).oneMinuteRates?.map(({ metric }) => metric));
  const theirs = signalsOf(({ before, after }) => {
    const midway = (of: typeof countsOf) => {
      const later = new Map(of(after).map((one) => [keyOf(one), one.value]));
      return of(before).map((one) => ({
        ...one,
        value: one.value && (one.value + (later.get(keyOf(one)) ?? NaN)) / 2,
      }));
    };
    // The lab's node is combined, so its true idle is on the meter of the broker's own pool.
    if (lagging.has('handlerIdleNanos')) lagging.add('brokerHandlerIdleNanos');
    return {
      readings: midway(countsOf).filter(({ metric }) => !lagging.has(metric)),
      oneMinuteRates: midway(ratesOf).filter(({ metric }) => lagging.has(metric)),
    };
  });
  const errorOf = (signal: BrokerSignal, scale: number) =>
    ours?.[signal] == null ? null : Math.abs(ours[signal] - (theirs?.[signal] ?? NaN)) / scale;
  const rates = RATES.flatMap((signal) => errorOf(signal, theirs?.[signal] ?? NaN) ?? []);
  return { idle: errorOf('handlerIdle', 1), rate: rates.length > 0 ? Math.max(...rates) : null };
}
