import type { IncomingMessage } from 'node:http';
import { createGunzip } from 'node:zlib';
import { formatBytes } from '@/lib/model/units';
import { pastLimit, ScrapeError } from '../scrape-error';

/** Each piece is a trip to zlib's thread, so they are large; past this size V8 allocates slowly. */
const INFLATED_PIECE_BYTES = 120 * 2 ** 10;
const NEWLINE = 10;

const halfRead = () =>
  new ScrapeError('disconnected', 'broke off in the middle of its reply, so none of it was used.');

/** Resolves with the size after decompression, once the whole body has gone to `onChunk`. */
export function readBody(
  response: IncomingMessage,
  maxBytes: number,
  onChunk: (chunk: Buffer) => void,
): Promise<number> {
  const { headers } = response;
  const encoding = headers['content-encoding']?.toLowerCase() ?? 'identity';
  const tooLarge = () => pastLimit(`over ${formatBytes(maxBytes)}`, 'scrapeSize');
  return new Promise((resolve, reject) => {
    if (Number(headers['content-length']) > maxBytes) throw tooLarge();
    if (encoding !== 'gzip' && encoding !== 'identity') {
      throw new ScrapeError('garbled', 'compressed its reply with something other than gzip.');
    }
    const gunzip = encoding === 'gzip' ? createGunzip({ chunkSize: INFLATED_PIECE_BYTES }) : null;
    const body = gunzip ? response.pipe(gunzip) : response;
    const endsByClosing = !gunzip && !headers['content-length'] && !headers['transfer-encoding'];
    let bytes = 0;
    let lastByte: number | undefined;
    const fail = (error: Error) => {
      body.destroy();
      reject(error);
    };
    response.on('error', () => fail(halfRead()));
    gunzip?.on('error', ({ code }: NodeJS.ErrnoException) =>
      fail(code === 'Z_BUF_ERROR' ? halfRead() : new ScrapeError('garbled', 'sent broken gzip.')),
    );
    body.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      lastByte = chunk.at(-1);
      if (bytes > maxBytes) return fail(tooLarge());
      try {
        onChunk(chunk);
      } catch (error) {
        fail(error as Error);
      }
    });
    body.on('end', () => {
      const isText = !headers['content-type']?.includes('json');
      if (endsByClosing && isText && bytes > 0 && lastByte !== NEWLINE) reject(halfRead());
      else resolve(bytes);
    });
  });
}
