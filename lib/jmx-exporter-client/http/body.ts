import type { IncomingMessage } from 'node:http';
import { formatBytes } from '@/lib/model/units';
import { pastLimit, ScrapeError } from '../scrape-error';
import { inflate } from './inflate';

const NEWLINE = 10;

const halfRead = () =>
  new ScrapeError('disconnected', 'broke off in the middle of its reply, so none of it was used.');

/** The body's pieces after decompression. Throws only a ScrapeError. */
async function* piecesOf(response: IncomingMessage, isGzip: boolean): AsyncGenerator<Buffer> {
  try {
    yield* isGzip ? inflate(response) : response;
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    const isBroken = code.startsWith('Z_') && code !== 'Z_BUF_ERROR';
    throw isBroken ? new ScrapeError('garbled', 'sent broken gzip.') : halfRead();
  }
}

/** Resolves with the size after decompression, once the whole body has gone to `onChunk`. */
export async function readBody(
  response: IncomingMessage,
  maxBytes: number,
  onChunk: (chunk: Buffer) => void,
): Promise<number> {
  const { headers } = response;
  const encoding = headers['content-encoding']?.toLowerCase() ?? 'identity';
  const tooLarge = () => pastLimit(`over ${formatBytes(maxBytes)}`, 'scrapeSize');
  if (Number(headers['content-length']) > maxBytes) throw tooLarge();
  if (encoding !== 'gzip' && encoding !== 'identity') {
    throw new ScrapeError('garbled', 'compressed its reply with something other than gzip.');
  }
  const isGzip = encoding === 'gzip';
  let bytes = 0;
  let lastByte: number | undefined;
  for await (const chunk of piecesOf(response, isGzip)) {
    bytes += chunk.length;
    lastByte = chunk.at(-1);
    if (bytes > maxBytes) throw tooLarge();
    onChunk(chunk);
  }
  const endsByClosing = !isGzip && !headers['content-length'] && !headers['transfer-encoding'];
  const isText = !headers['content-type']?.includes('json');
  if (endsByClosing && isText && bytes > 0 && lastByte !== NEWLINE) throw halfRead();
  return bytes;
}
