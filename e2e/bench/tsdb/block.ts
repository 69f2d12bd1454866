// Writes a block of Prometheus's TSDB, in the format of its tsdb/docs/format. `promtool` would have
// to parse half a billion lines of text for the fleet's day.
import { closeSync, mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';

const BLOCK_ID = '01J00000000000000000000000';
const XOR_ENCODING = 1;

export interface BlockSeries {
  labels: Record<string, string>;
  firstAt: number;
  /** Each from `packValues`, and of the same number of samples. */
  chunks: Buffer[];
}

const CASTAGNOLI = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  return crc;
});

class Bytes {
  private buffer = Buffer.allocUnsafe(1024);
  length = 0;

  private reserve(count: number): number {
    if (this.length + count > this.buffer.length)
      this.buffer = Buffer.concat([this.buffer], 2 * (this.length + count));
    return (this.length += count) - count;
  }
  view = () => this.buffer.subarray(0, this.length);
  uint(value: number, width: number) {
    const at = this.reserve(width);
    for (let place = width - 1; place >= 0; place--, value = Math.floor(value / 256))
      this.buffer[at + place] = value % 256;
    return this;
  }
  uvarint(value: number) {
    for (; value >= 128; value = Math.floor(value / 128)) this.uint(128 + (value % 128), 1);
    return this.uint(value, 1);
  }
  /** Of a value that is not negative. */
  varint = (value: number) => this.uvarint(2 * value);
  bytes(bytes: Uint8Array) {
    const at = this.reserve(bytes.length);
    this.buffer.set(bytes, at);
    return this;
  }
  text = (text: string) => this.uvarint(Buffer.byteLength(text)).bytes(Buffer.from(text));
  /** The bytes, and then their checksum. */
  checked(bytes: Uint8Array) {
    let crc = -1;
    for (let at = 0; at < bytes.length; at++)
      crc = (CASTAGNOLI[(crc ^ (bytes[at] as number)) & 255] as number) ^ (crc >>> 8);
    return this.bytes(bytes).uint(~crc >>> 0, 4);
  }
  section = (body: Bytes) => this.uint(body.length, 4).checked(body.view());
  align = (to: number) => this.uint(0, (to - (this.length % to)) % to);
}

/** An XOR chunk of evenly spaced samples, from after its first time, so that it fits any start. */
export function packValues(values: Float64Array, stepMs: number): Buffer {
  const view = new DataView(new ArrayBuffer(8));
  const packed = new Bytes();
  let [pending, pendingBits, high, low] = [0, 0, 0, 0];
  function bits(value: number, count: number) {
    for (let bit = count - 1; bit >= 0; bit--) {
      pending = (pending << 1) | ((value >>> bit) & 1);
      if (++pendingBits < 8) continue;
      packed.uint(pending, 1);
      pending = pendingBits = 0;
    }
  }
  const zerosAfter = (word: number) => 31 - Math.clz32(word & -word);
  values.forEach((value, index) => {
    view.setFloat64(0, value);
    const [upper, lower] = [view.getInt32(0) ^ high, view.getInt32(4) ^ low];
    [high, low] = [view.getInt32(0), view.getInt32(4)];
    if (index === 0) return void packed.bytes(new Uint8Array(view.buffer));
    if (index === 1) packed.uvarint(stepMs);
    else bits(0, 1);
    if (upper === 0 && lower === 0) return bits(0, 1);
    const leading = Math.min(31, Math.clz32(upper));
    const trailing = lower === 0 ? 32 + zerosAfter(upper) : zerosAfter(lower);
    bits((0b11 << 11) | (leading << 6) | ((64 - leading - trailing) % 64), 13);
    if (trailing >= 32) return bits(upper >>> (trailing - 32), 64 - leading - trailing);
    bits(upper, 32 - leading);
    bits(lower >>> trailing, 32 - trailing);
  });
  bits(0, 7);
  return Buffer.from(packed.view());
}

const byText = (a: string, b: string) => (a < b ? -1 : Number(a > b));

export function writeBlock(
  dataDir: string,
  all: BlockSeries[],
  { stepMs, perChunk }: { stepMs: number; perChunk: number },
): void {
  const dir = join(dataDir, BLOCK_ID);
  mkdirSync(join(dir, 'chunks'), { recursive: true });
  const sorted = all
    .map((series) => {
      const pairs = Object.entries(series.labels).sort(([a], [b]) => byText(a, b));
      return { ...series, pairs, order: pairs.flat().join('\0') };
    })
    .sort((a, b) => byText(a.order, b.order));
  const symbols = [...new Set(sorted.flatMap(({ pairs }) => pairs.flat()))].sort(byText);
  const symbolIds = new Map(symbols.map((symbol, id) => [symbol, id]));

  const index = new Bytes().uint(0xbaaad700, 4).uint(2, 1);
  const symbolsAt = index.length;
  index.section(symbols.reduce((to, each) => to.text(each), new Bytes().uint(symbols.length, 4)));

  const file = openSync(join(dir, 'chunks', '000001'), 'w');
  let written = writeSync(file, new Bytes().uint(0x85bd40dd, 4).uint(1, 1).align(8).view());
  const seriesAt = index.length;
  const postings = new Map<string, number[]>();
  const [entry, chunk, chunksOfSeries] = [new Bytes(), new Bytes(), new Bytes()];
  let [minTime, maxTime] = [Infinity, 0];
  for (const { pairs, firstAt, chunks } of sorted) {
    entry.length = chunksOfSeries.length = 0;
    entry.uvarint(pairs.length);
    for (const text of pairs.flat()) entry.uvarint(symbolIds.get(text) as number);
    entry.uvarint(chunks.length);
    let previousRef = 0;
    chunks.forEach((values, place) => {
      const [at, ref] = [firstAt + place * perChunk * stepMs, written + chunksOfSeries.length];
      const spanMs = (perChunk - 1) * stepMs;
      if (place === 0) entry.varint(at).uvarint(spanMs).uvarint(ref);
      else
        entry
          .uvarint(stepMs)
          .uvarint(spanMs)
          .varint(ref - previousRef);
      previousRef = ref;
      chunk.length = 0;
      chunk.uint(XOR_ENCODING, 1).uint(perChunk, 2).varint(at).bytes(values);
      chunksOfSeries.uvarint(chunk.length - 1).checked(chunk.view());
      [minTime, maxTime] = [Math.min(minTime, at), Math.max(maxTime, at + spanMs + 1)];
    });
    written += writeSync(file, chunksOfSeries.view());
    const id = index.align(16).length / 16;
    index.uvarint(entry.length).checked(entry.view());
    for (const key of ['\0', ...pairs.map((pair) => pair.join('\0'))]) {
      const ids = postings.get(key) ?? [];
      postings.set(key, ids);
      ids.push(id);
    }
  }
  closeSync(file);

  const postingsAt = index.align(4).length;
  const table = new Bytes().uint(postings.size, 4);
  for (const [key, ids] of [...postings].sort(([a], [b]) => byText(a, b))) {
    const [name = '', value = ''] = key.split('\0');
    table.uvarint(2).text(name).text(value).uvarint(index.length);
    index.section(ids.reduce((to, id) => to.uint(id, 4), new Bytes().uint(ids.length, 4)));
  }
  const labelTableAt = index.length;
  const tableAt = index.section(new Bytes().uint(0, 4)).length;
  const contents = [symbolsAt, seriesAt, postingsAt, labelTableAt, postingsAt, tableAt];
  index.section(table).checked(contents.reduce((to, at) => to.uint(at, 8), new Bytes()).view());
  writeFileSync(join(dir, 'index'), index.view());

  const compaction = { level: 1, sources: [BLOCK_ID] };
  const meta = { ulid: BLOCK_ID, minTime, maxTime, compaction, version: 1 };
  writeFileSync(join(dir, 'meta.json'), JSON.stringify(meta));
}
