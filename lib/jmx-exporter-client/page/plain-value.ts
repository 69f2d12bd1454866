const SPACE = 32;
const POINT = 46;
const ZERO = 48;
const EXPONENT = 69;
const NOT_A_NUMBER = Buffer.from(' NaN').readInt32LE();
/** Each of these is exact, and so one multiplication or division rounds as a parser would. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/**
 * Reads a space and a number as Java prints it, mostly without making a string. Undefined for any
 * other form, such as one with a sign or a timestamp.
 */
export function plainValue(bytes: Buffer, start: number, end: number): number | undefined {
  if (end - start === 4 && bytes.readInt32LE(start) === NOT_A_NUMBER) return NaN;
  if (bytes[start] !== SPACE) return undefined;
  let digits = 0;
  let exponent = 0;
  let pointAt = -1;
  let exponentAt = end;
  for (let at = start + 1; at < end; at++) {
    const byte = bytes[at] ?? 0;
    const digit = byte - ZERO;
    if (digit >= 0 && digit <= 9) {
      if (at < exponentAt) digits = digits * 10 + digit;
      else exponent = exponent * 10 + digit;
    } else if (at === start + 1 || at === end - 1 || at > exponentAt) return undefined;
    else if (byte === POINT && pointAt < 0) pointAt = at;
    else if (byte === EXPONENT) exponentAt = at;
    else return undefined;
  }
  if (end === start + 1) return undefined;
  const power = exponent - (pointAt < 0 ? 0 : exponentAt - pointAt - 1);
  const scale = POWERS_OF_TEN[Math.abs(power)];
  if (scale === undefined || digits > Number.MAX_SAFE_INTEGER) {
    return Number(bytes.toString('latin1', start, end));
  }
  return power < 0 ? digits / scale : digits * scale;
}
