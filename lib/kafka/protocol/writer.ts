const FIRST_BYTES = 256;

/** Writes Kafka's wire types. Flexible versions have varint lengths and tagged fields. */
export class Writer {
  private buffer = Buffer.allocUnsafe(FIRST_BYTES);
  private length = 0;

  constructor(private readonly flexible = false) {}

  int8 = (value: number): void => this.integer(value, 1);
  int32 = (value: number): void => this.integer(value, 4);
  /** Exact up to 2^53, and far cheaper than a bigint. */
  int64 = (value: number): void => {
    this.integer(Math.floor(value / 2 ** 32), 4);
    this.integer(value, 4);
  };
  boolean = (value: boolean): void => this.int8(Number(value));
  string = (value: string | null): void => {
    const bytes = value === null ? -1 : Buffer.byteLength(value);
    if (this.flexible) this.varint(bytes + 1);
    else if (bytes < 2 ** 15) this.integer(bytes, 2);
    else throw new RangeError('A name is too long for this request');
    if (!value) return;
    const start = this.reserve(bytes);
    this.buffer.write(value, start);
  };

  /** What another writer has written. */
  append(bytes: Buffer): void {
    const start = this.reserve(bytes.length);
    bytes.copy(this.buffer, start);
  }

  written(): Buffer {
    return this.buffer.subarray(0, this.length);
  }

  /** Kafka reads a null array as "all of them". */
  all(): void {
    this.count(-1);
  }

  values<T>(items: readonly T[], write: (item: T) => void): void {
    this.count(items.length);
    for (const item of items) write(item);
  }

  structs<T>(items: readonly T[], write: (item: T) => void): void {
    this.count(items.length);
    for (const item of items) {
      write(item);
      this.noTaggedFields();
    }
  }

  noTaggedFields(): void {
    if (this.flexible) this.int8(0);
  }

  private count(count: number): void {
    if (this.flexible) this.varint(count + 1);
    else this.int32(count);
  }

  private varint(value: number): void {
    for (; value >= 128; value >>>= 7) this.int8(value | 128);
    this.int8(value);
  }

  /** The lowest `bytes` of it, the highest of those first. */
  private integer(value: number, bytes: number): void {
    const start = this.reserve(bytes);
    for (let at = bytes - 1; at >= 0; at--, value >>= 8) this.buffer[start + at] = value;
  }

  /** Gives where they start. It may replace the buffer. */
  private reserve(bytes: number): number {
    const start = this.length;
    this.length += bytes;
    if (this.length > this.buffer.length) {
      const grown = Buffer.allocUnsafe(Math.max(this.length, 2 * start));
      this.buffer.copy(grown, 0, 0, start);
      this.buffer = grown;
    }
    return start;
  }
}
