// Reads the reply to a range selector. A day of a large cluster is 100 million samples, for each of
// which JSON.parse would make an array and a string, so the usual layout is read from the bytes.
import type { TimeRange } from '@/lib/model/time-range';

export type Labels = Readonly<Record<string, string>>;

/** Not every server lists a series' labels in one order. */
export const labelsKey = (labels: Labels): string =>
  JSON.stringify(labels, Object.keys(labels).sort());

export interface SampleSink {
  /** `id` is the same for the same labels. Returns what takes the samples, or null to skip them. */
  (id: number, labels: () => Labels): ((at: number, value: number) => void) | null;
}

type Parse = (text: string) => { metric: Labels; values?: [number, string][] }[];

const [QUOTE, COMMA, MINUS, POINT, ZERO, OPEN, BACKSLASH, CLOSE, END] = Buffer.from('",-.0[\\]}');
const METRIC = Buffer.from('{"metric":');
const VALUES = Buffer.from(',"values":[');
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** Two 32-bit hashes as one 53-bit number: the labels themselves would take megabytes to keep. */
export function hashOf(bytes: Buffer, start = 0, end = bytes.length): number {
  let [low, high] = [0x811c9dc5, 0x41c6ce57];
  for (let at = start; at < end; at++) {
    const byte = bytes[at] ?? 0;
    low = Math.imul(low ^ byte, 0x01000193);
    high = Math.imul(high ^ byte, 0x9e3779b1) ^ (high >>> 15);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

const valueOf = (text: string) => Number(text.replace(/^\+?(-?)Inf$/, '$1Infinity'));

function numberIn(bytes: Buffer, start: number, end: number): number {
  const isNegative = bytes[start] === MINUS;
  let digits = 0;
  let point = end - 1;
  for (let at = isNegative ? start + 1 : start; at < end; at++) {
    const digit = (bytes[at] ?? 0) - (ZERO ?? 0);
    if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
    else if (bytes[at] === POINT) point = at;
    else
      return end - start === 3 && digit === 30
        ? NaN
        : valueOf(bytes.toString('latin1', start, end));
  }
  const power = POWERS_OF_TEN[end - 1 - point];
  // A counter must be exact, and one of nanoseconds has more digits than the sum above can hold.
  if (!power || (power === 1 && digits > Number.MAX_SAFE_INTEGER)) {
    return valueOf(bytes.toString('latin1', start, end));
  }
  return (isNegative ? -digits : digits) / power;
}

function has(bytes: Buffer, at: number, text: Buffer): boolean {
  for (let index = 0; index < text.length; index++)
    if (bytes[at + index] !== text[index]) return false;
  return true;
}

function endOfLabels(bytes: Buffer, start: number): number {
  let inText = false;
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) inText = !inText;
    else if (inText && byte === BACKSLASH) at++;
    else if (!inText && byte === END) return at + 1;
  }
  return bytes.length;
}

/** Returns where the series ends, or -1 if it is laid out in another way. */
function readSeries(bytes: Buffer, start: number, { from, to }: TimeRange, sink: SampleSink) {
  const labelsStart = start + METRIC.length;
  const labelsEnd = endOfLabels(bytes, labelsStart);
  if (!has(bytes, start, METRIC) || !has(bytes, labelsEnd, VALUES)) return -1;
  const take = sink(
    hashOf(bytes, labelsStart, labelsEnd),
    () => JSON.parse(bytes.toString('utf8', labelsStart, labelsEnd)) as Labels,
  );
  const { length } = bytes;
  let at = labelsEnd + VALUES.length;
  while (bytes[at] === OPEN) {
    let comma = at + 1;
    while (comma < length && bytes[comma] !== COMMA) comma++;
    let quote = comma + 2;
    while (quote < length && bytes[quote] !== QUOTE) quote++;
    if (bytes[comma + 1] !== QUOTE || bytes[quote + 1] !== CLOSE) return -1;
    if (take) {
      const time = Math.round(numberIn(bytes, at + 1, comma) * 1000);
      if (time > from && time <= to) take(time, numberIn(bytes, comma + 2, quote));
    }
    at = bytes[quote + 2] === COMMA ? quote + 3 : quote + 2;
  }
  return bytes[at] === CLOSE && bytes[at + 1] === END ? at + 2 : -1;
}

/**
 * Gives the sink each sample with `from < time <= to`, perhaps twice. `parse` checks the rest of
 * the reply, and reads the series that are laid out in another way.
 */
export function readMatrix(bytes: Buffer, range: TimeRange, sink: SampleSink, parse: Parse): void {
  const list = /"result":\[/.exec(bytes.toString('latin1', 0, 200));
  const start = list ? list.index + list[0].length : 0;
  let at = start;
  for (let end; list && (end = readSeries(bytes, at, range, sink)) > 0;) {
    at = bytes[end] === COMMA ? end + 1 : end;
  }
  const rest = bytes.toString('utf8', 0, start) + bytes.toString('utf8', at);
  for (const { metric, values = [] } of parse(rest)) {
    const take = sink(hashOf(Buffer.from(JSON.stringify(metric))), () => metric);
    for (const [seconds, value] of values) {
      const time = Math.round(seconds * 1000);
      if (time > range.from && time <= range.to) take?.(time, valueOf(value));
    }
  }
}
