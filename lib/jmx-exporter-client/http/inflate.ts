import { pipeline } from 'node:stream';
import { createGunzip, gunzipSync } from 'node:zlib';

const SMALL = { gzipBytes: 2 ** 17, inflatedBytes: 2 ** 20 };
/** Each piece is a trip to zlib's thread, so they are large. */
const PIECE_BYTES = 120 * 2 ** 10;
const SIZE_FIELD_BYTES = 4;

/** Null if it is not small after all. Throws zlib's error if it is broken. */
function inflateSmall(gzipped: Buffer): Buffer | null {
  // Gzip ends with the inflated size, by which one buffer of the right length can be made.
  const stated =
    gzipped.length < SIZE_FIELD_BYTES ? 0 : gzipped.readUInt32LE(gzipped.length - SIZE_FIELD_BYTES);
  if (stated > SMALL.inflatedBytes) return null;
  const chunkSize = Math.max(stated + 1, 2 ** 14);
  try {
    return gunzipSync(gzipped, { chunkSize, maxOutputLength: SMALL.inflatedBytes });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') return null;
    throw error;
  }
}

/**
 * A small reply, as a filtered page is, is inflated in one call: that spares the trips to zlib's
 * thread, and its pieces do not wait in memory beside those of every other broker.
 */
export async function* inflate(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const chunks = source[Symbol.asyncIterator]();
  const head: Buffer[] = [];
  let next = await chunks.next();
  for (let bytes = 0; !next.done; next = await chunks.next()) {
    head.push(next.value);
    if ((bytes += next.value.length) > SMALL.gzipBytes) break;
  }
  const whole = next.done ? inflateSmall(Buffer.concat(head)) : null;
  if (whole) {
    yield whole;
    return;
  }

  async function* all() {
    yield* head;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  // Errors reach the reader through the last stream.
  yield* pipeline(all, createGunzip({ chunkSize: PIECE_BYTES }), () => undefined);
}
