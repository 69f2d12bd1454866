const NEWLINE = 10;
const SPACE = 32;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const EXPONENT = 69;
const NOT_A_NUMBER = Buffer.from('NaN\n').readInt32BE();
/** Each of these is exact, and so one multiplication or division rounds as a parser would. */
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
/** Below this, one more digit still gives a whole number that is exact. */
const ROOM_FOR_A_DIGIT = 9e14;
const MOST_FURTHER_DIGITS = 3;
const SPLITTER = 2 ** 27 + 1;

/** What rounding took from `a * b` (Dekker's product). */
function lostFromProduct(a: number, b: number): number {
  const aHigh = SPLITTER * a - (SPLITTER * a - a);
  const bHigh = SPLITTER * b - (SPLITTER * b - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/**
 * `(digits * shift + further) / scale`, for the 17 digits of a rate, which no float holds exactly.
 * NaN if it lies too near the middle between two floats to be sure which a parser would give.
 */
function longQuotient(digits: number, shift: number, further: number, scale: number): number {
  const high = digits * shift;
  const low = lostFromProduct(digits, shift) + further;
  const rough = high / scale;
  const rest = (high - rough * scale - lostFromProduct(rough, scale) + low) / scale;
  const value = rough + rest * (1 + 1e-9);
  return value === rough + rest * (1 - 1e-9) ? value : NaN;
}

/**
 * Reads a space, a number as Java prints it and a line break, without making a string. Puts the
 * number in `into` and gives the place of the line break; or -1 for any other form, such as one
 * with a timestamp. A line break must follow somewhere.
 */
export function readPlainValue(
  view: DataView,
  start: number,
  into: Float64Array,
  slot: number,
): number {
  if (view.getUint8(start) !== SPACE) return -1;
  let at = start + 1;
  let digits = 0;
  let further = 0;
  let furtherCount = 0;
  let pointAt = -1;
  let byte = view.getUint8(at);
  for (; ; byte = view.getUint8(++at)) {
    if (byte >= ZERO && byte <= ZERO + 9) {
      if (digits < ROOM_FOR_A_DIGIT) digits = digits * 10 + (byte - ZERO);
      else if (++furtherCount > MOST_FURTHER_DIGITS) return -1;
      else further = further * 10 + (byte - ZERO);
    } else if (byte === POINT && pointAt < 0 && at > start + 1) pointAt = at;
    else break;
  }
  if (at === start + 1) {
    if (at + 4 > view.byteLength || view.getInt32(at) !== NOT_A_NUMBER) return -1;
    into[slot] = NaN;
    return at + 3;
  }
  let decimals = pointAt < 0 ? 0 : at - pointAt - 1;
  if (byte === EXPONENT) {
    const isNegative = view.getUint8(at + 1) === MINUS;
    const from = (at += isNegative ? 2 : 1);
    let exponent = 0;
    for (; (byte = view.getUint8(at)) >= ZERO && byte <= ZERO + 9 && at < from + 3; at++)
      exponent = exponent * 10 + (byte - ZERO);
    if (at === from) return -1;
    decimals += isNegative ? exponent : -exponent;
  }
  if (byte !== NEWLINE || Math.abs(decimals) >= POWERS_OF_TEN.length) return -1;
  const scale = POWERS_OF_TEN[Math.abs(decimals)] as number;
  if (furtherCount === 0) into[slot] = decimals > 0 ? digits / scale : digits * scale;
  else if (decimals < 0) return -1;
  else into[slot] = longQuotient(digits, POWERS_OF_TEN[furtherCount] as number, further, scale);
  return Number.isNaN(into[slot]) ? -1 : at;
}
