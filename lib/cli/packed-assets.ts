import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { extname, join } from 'node:path';
import { brotliCompressSync } from 'node:zlib';

const FOLDER = join('.next', 'static', 'chunks');
/** A plain file name, so that nothing outside that folder can be asked for. */
const ASSET = /^\/_next\/static\/chunks\/(\w[\w.~-]*)$/;
const TYPES: Record<string, string> = {
  '.js': 'application/javascript; charset=UTF-8',
  '.css': 'text/css; charset=UTF-8',
};

/** At build time. Next would gzip each file anew for each reader, and to a sixth more bytes. */
export function packAssets(webDir: string): void {
  for (const name of readdirSync(join(webDir, FOLDER))) {
    const path = join(webDir, FOLDER, name);
    if (TYPES[extname(name)]) writeFileSync(`${path}.br`, brotliCompressSync(readFileSync(path)));
  }
}

/** False if it has not answered: there is no such file, or the browser does not take Brotli. */
export async function sendPackedAsset(
  webDir: string,
  { method, url = '', headers }: IncomingMessage,
  response: ServerResponse,
): Promise<boolean> {
  const name = ASSET.exec(url)?.[1] ?? '';
  const type = TYPES[extname(name)];
  if (!type || method !== 'GET') return false;
  if (!/(^|,)\s*br\s*(,|$)/.test(headers['accept-encoding'] ?? '')) return false;
  const packed = await readFile(join(webDir, FOLDER, `${name}.br`)).catch(() => null);
  if (!packed) return false;
  response.writeHead(200, {
    'content-type': type,
    'content-encoding': 'br',
    'content-length': packed.length,
    // A file's name changes with its content.
    'cache-control': 'public, max-age=31536000, immutable',
    vary: 'Accept-Encoding',
  });
  response.end(packed);
  return true;
}
