import { z } from 'zod';
import { parseDurationMs } from '@/lib/model/time-range';
import { checked, quoted, Refusal, text, textForm } from './form';

const DECIMAL = /^(\d+(\.\d*)?|\.\d+)$/;
const TIME_WORDS: [RegExp, string][] = [
  [/milliseconds?/g, 'ms'],
  [/sec(ond)?s?/g, 's'],
  [/min(ute)?s?/g, 'm'],
  [/hours?|hrs?/g, 'h'],
  [/days?/g, 'd'],
  [/weeks?/g, 'w'],
];

function parseDuration(value: string): number {
  if (/\d\s*M$/.test(value)) {
    throw new Refusal(`${quoted(value)} could be minutes or months. Write m or mo.`);
  }
  const inDays = (days: number) => (_: string, count: string) => `${Number(count) * days}d`;
  const short = TIME_WORDS.reduce(
    (written, [word, unit]) => written.replace(word, unit),
    value
      .toLowerCase()
      .replace(/([\d.]+)\s*mo(?:nths?)?/, inDays(30.5))
      .replace(/([\d.]+)\s*y(?:ears?)?/, inDays(365)),
  );
  const ms = parseDurationMs(short);
  if (ms !== null) return ms;
  throw new Refusal(
    DECIMAL.test(value)
      ? `${quoted(value)} needs a unit, as in ${value}s. Units are ms, s, m, h, d, w, mo and y.`
      : `${quoted(value)} is not a duration, such as 10s, 5m, 48h or 35d.`,
  );
}

/** In milliseconds. */
export const durationForm = (least: string, most: string) =>
  textForm((value) => {
    const ms = parseDuration(value);
    if (ms < parseDuration(least) || ms > parseDuration(most)) {
      throw new Refusal(`${quoted(value)} must be between ${least} and ${most}.`);
    }
    return ms;
  });

const numeric = <T>(parse: (value: string) => T) =>
  z.union([z.number(), text]).transform(checked((value) => parse(String(value))));

export const countForm = (least: number, most = Number.MAX_SAFE_INTEGER) =>
  numeric((value) => {
    const count = /^\d+([_, ]\d{3})*$/.test(value) ? Number(value.replace(/\D/g, '')) : NaN;
    if (count >= least && count <= most) return count;
    const bounds =
      most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
    throw new Refusal(`${quoted(value)} is not a whole number ${bounds}.`);
  });

export const numberForm = numeric((value) => {
  if (DECIMAL.test(value)) return Number(value);
  throw new Refusal(`${quoted(value)} is not a plain number of 0 or more, such as 15 or 2.5.`);
});

export const shareForm = numeric((value) => {
  const digits = value.replace(/\s*%$/, '');
  const share = Number(digits) / (digits === value ? 1 : 100);
  if (DECIMAL.test(digits) && share <= 1) return share;
  throw new Refusal(`${quoted(value)} is not a share. Write 0 to 1, as in 0.3, or 30%.`);
});

const QUANTITY = /^(\d+(?:\.\d+)?)\s*(?:([kmgt])(i)?)?(.*)$/i;

function splitQuantity(value: string): { amount: number; unit: string } {
  const [, digits, prefix, binary, unit = ''] = QUANTITY.exec(value) ?? [];
  const power = prefix ? 'kmgt'.indexOf(prefix.toLowerCase()) + 1 : 0;
  return { amount: Number(digits) * (binary ? 1024 : 1000) ** power, unit: unit.trim() };
}

export const sizeForm = numeric((value) => {
  const { amount, unit } = splitQuantity(value);
  if (amount >= 1 && /^(b|bytes?)?$/i.test(unit)) return Math.round(amount);
  throw new Refusal(`${quoted(value)} is not a size, such as 256MiB or 500kB.`);
});

/** In bytes a second. `10GB` and `125mb/s` are written for both bits and bytes, so are refused. */
export const linkSpeedForm = textForm((value) => {
  const { amount, unit } = splitQuantity(value);
  const inBits =
    /^(bits?(\/s(ec)?|ps)?|be)$/i.test(unit) ||
    unit === 'bps' ||
    /\d\s*[KMGT](b(\/s(ec)?)?)?$/.test(value);
  const inBytes = /^(B|[Bb]ytes?)(\/s(ec)?|ps)$/.test(unit);
  if (amount > 0 && (inBits || inBytes)) return inBits ? amount / 8 : amount;
  throw new Refusal(
    `${quoted(value)} is not clearly a speed in bits or in bytes. Write it as 10Gbit or 1250MB/s.`,
  );
});
