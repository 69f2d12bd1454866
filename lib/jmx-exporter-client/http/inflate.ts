import { pipeline } from 'node:stream';
import { MessageChannel } from 'node:worker_threads';
import { createGunzip, gunzipSync } from 'node:zlib';

const SMALL = { gzipBytes: 2 ** 19, inflatedBytes: 2 ** 23 };
/** Each piece is a trip to zlib's thread, so they are large. */
const PIECE_BYTES = 120 * 2 ** 10;
const SIZE_FIELD_BYTES = 4;
/** Larger than Node's pool of small buffers, so it has its memory to itself. */
const OWN_MEMORY_BYTES = 2 ** 17;

const { port1: nowhere } = new MessageChannel();
nowhere.close();

/**
 * Frees a buffer at once, by sending it to a closed port. Left to V8, every 64 MB of inflated pages
 * cost a full garbage collection.
 */
function free({ buffer, length }: Buffer): void {
  if (length >= OWN_MEMORY_BYTES) nowhere.postMessage(null, [buffer as ArrayBuffer]);
}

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
 * A reply of the usual size is inflated in one call: that spares the trips to zlib's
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
    return free(whole);
  }

  async function* all() {
    yield* head;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  // Errors reach the reader through the last stream.
  yield* pipeline(all, createGunzip({ chunkSize: PIECE_BYTES }), () => undefined);
}
