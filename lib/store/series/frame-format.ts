export interface FrameFormat {
  /** 4 is a float; 2 is an unsigned float that is within 0.05 % of the value. */
  bytes: 2 | 4;
  /** How many of mean, peak and low each slot holds. */
  statistics: 1 | 2 | 3;
}

export const slotBytes = (format: FrameFormat): number => format.bytes * format.statistics;

/** Small enough for PostgreSQL to keep a frame in its row, where slicing it costs nothing. */
export const SLOTS_PER_FRAME = 384;

/** All bits set, in either width. */
const UNMEASURED = 0xffff;
// A short float keeps 6 bits of a float's exponent, for 2^-16 to 2^48, and 10 of its mantissa.
const EXPONENT_OFFSET = (127 - 16) << 23;
const DROPPED_BITS = 13;

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

function toShortFloat(value: number): number {
  if (value <= 0) return 0;
  float[0] = value;
  const code = ((floatBits[0] ?? 0) - EXPONENT_OFFSET + (1 << (DROPPED_BITS - 1))) >> DROPPED_BITS;
  return Math.min(Math.max(code, 0), UNMEASURED - 1);
}

let values = new Float32Array(0);
let valueBits = new Int32Array(0);

/** A frame's values, with NaN for those not measured. The next call overwrites them. */
export function readValues(
  view: DataView,
  start: number,
  count: number,
  bytes: 2 | 4,
): Float32Array {
  if (count > values.length) {
    values = new Float32Array(count);
    valueBits = new Int32Array(values.buffer);
  }
  const bits = valueBits;
  if (bytes === 4) {
    for (let index = 0; index < count; index++)
      bits[index] = view.getInt32(start + 4 * index, true);
    return values;
  }
  for (let index = 0; index < count; index++) {
    const code = view.getUint16(start + 2 * index, true);
    bits[index] = code === UNMEASURED ? -1 : code && (code << DROPPED_BITS) + EXPONENT_OFFSET;
  }
  return values;
}

/** A slot that was throttled, or was measured for only part of its frame's time. */
export interface Exception {
  slot: number;
  seconds: number;
  /** NaN where throttling was not measured. */
  peakThrottleMs: number;
  throttledSeconds: number;
}

const EXCEPTION_BYTES = 14;

export function readExceptions(view: DataView, start: number, end: number): Exception[] {
  const exceptions: Exception[] = [];
  for (let offset = start; offset < end; offset += EXCEPTION_BYTES) {
    exceptions.push({
      slot: view.getUint16(offset, true),
      seconds: view.getFloat32(offset + 2, true),
      peakThrottleMs: view.getFloat32(offset + 6, true),
      throttledSeconds: view.getFloat32(offset + 10, true),
    });
  }
  return exceptions;
}

/** Every slot starts out unmeasured. */
export class FrameBuilder {
  readonly dense: Buffer;
  private readonly view: DataView;
  private readonly exceptions: Exception[] = [];

  constructor(
    private readonly format: FrameFormat,
    slots: number,
  ) {
    this.dense = Buffer.allocUnsafe(slots * slotBytes(format)).fill(0xff);
    this.view = new DataView(this.dense.buffer, this.dense.byteOffset);
  }

  set(slot: number, value: number | null, statistic = 0): void {
    if (value === null || !Number.isFinite(Math.fround(value))) return;
    const { bytes, statistics } = this.format;
    const offset = (slot * statistics + statistic) * bytes;
    if (bytes === 4) this.view.setFloat32(offset, value, true);
    else this.view.setUint16(offset, toShortFloat(value), true);
  }

  except(exception: Exception): void {
    this.exceptions.push(exception);
  }

  sparse(): Buffer {
    const sparse = Buffer.allocUnsafe(this.exceptions.length * EXCEPTION_BYTES);
    let offset = 0;
    for (const { slot, seconds, peakThrottleMs, throttledSeconds } of this.exceptions) {
      offset = sparse.writeUInt16LE(slot, offset);
      offset = sparse.writeFloatLE(seconds, offset);
      offset = sparse.writeFloatLE(peakThrottleMs, offset);
      offset = sparse.writeFloatLE(throttledSeconds, offset);
    }
    return sparse;
  }
}
