const UUID_BYTES = 16;

/** Reads Kafka's wire types. Flexible versions have varint lengths and tagged fields. */
export class Reader {
  offset = 0;

  private readonly view: DataView;

  constructor(
    private readonly buffer: Buffer,
    private readonly flexible = false,
  ) {
    this.view = new DataView(buffer.buffer, buffer.byteOffset, buffer.length);
  }

  int8 = (): number => this.view.getInt8(this.advance(1));
  int16 = (): number => this.view.getInt16(this.advance(2));
  int32 = (): number => this.view.getInt32(this.advance(4));
  int64 = (): bigint => this.view.getBigInt64(this.advance(8));
  float64 = (): number => this.view.getFloat64(this.advance(8));
  boolean = (): boolean => this.int8() !== 0;
  string = (): string => this.nullableString() ?? '';

  /** Exact up to 2^53, and far cheaper than a bigint. */
  size(): number {
    const start = this.advance(8);
    return this.view.getInt32(start) * 2 ** 32 + this.view.getUint32(start + 4);
  }

  /** An offset, exactly, in decimal. Null where Kafka gives -1 for "none". */
  logOffset(): string | null {
    const value = this.size();
    if (value < 0) return null;
    return `${Number.isSafeInteger(value) ? value : this.view.getBigInt64(this.offset - 8)}`;
  }

  nullableString(): string | null {
    const length = this.flexible ? this.varint() - 1 : this.int16();
    if (length <= 0) return length < 0 ? null : '';
    return this.buffer.toString('utf8', this.advance(length), this.offset);
  }

  bytes(): Buffer {
    return this.buffer.subarray(this.advance(this.count()), this.offset);
  }

  rest(): Buffer {
    return this.buffer.subarray(this.offset);
  }

  /** Moves past `bytes` if they come next. */
  skipIfNext(bytes: Buffer): boolean {
    const end = this.offset + bytes.length;
    if (end > this.buffer.length || bytes.compare(this.buffer, this.offset, end) !== 0)
      return false;
    this.offset = end;
    return true;
  }

  skipUuid(): void {
    this.advance(UUID_BYTES);
  }

  /** An array of plain values. A null array reads as empty. */
  values<T>(read: () => T): T[] {
    const count = this.count();
    // Made to size: an array that grows by pushing takes room for 17 items at the least.
    const items = new Array<T>(count);
    for (let index = 0; index < count; index++) items[index] = read();
    return items;
  }

  structs<T>(read: () => T): T[] {
    return this.flexible ? this.values(() => this.struct(read)) : this.values(read);
  }

  struct<T>(read: () => T): T {
    const item = read();
    this.skipTaggedFields();
    return item;
  }

  skipTaggedFields(): void {
    for (let left = this.flexible ? this.varint() : 0; left > 0; left--) {
      this.varint();
      this.advance(this.varint());
    }
  }

  /** How long the next array is. For one that is read in a plain loop, as it has an item for every partition. */
  count(): number {
    const count = this.flexible ? this.varint() - 1 : this.int32();
    if (count > this.buffer.length) throw new RangeError('The reply ends too early');
    return Math.max(0, count);
  }

  private varint(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.view.getUint8(this.advance(1));
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  private advance(length: number): number {
    const start = this.offset;
    this.offset += length;
    if (!(this.offset <= this.buffer.length)) throw new RangeError('The reply ends too early');
    return start;
  }
}
