import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packAssets, sendPackedAsset } from './packed-assets';

test('a packed script goes to a browser that takes Brotli, and all else is left to Next', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'brakelight-assets-'));
  mkdirSync(join(dir, '.next/static/chunks'), { recursive: true });
  writeFileSync(join(dir, '.next/static/chunks/a-1.js'), 'draw()');
  packAssets(dir);
  const server = createServer(async (request, response) => {
    if (!(await sendPackedAsset(dir, request, response))) response.end('Next');
  }).listen(0, '127.0.0.1');
  onTestFinished(() => (server.close(), rmSync(dir, { recursive: true })));
  await once(server, 'listening');

  async function get(name, accepted) {
    const url = `http://127.0.0.1:${server.address().port}/_next/static/chunks/${name}`;
    return (await fetch(url, { headers: { 'accept-encoding': accepted } })).text();
  }
  expect(await get('a-1.js', 'gzip, deflate, br, zstd')).toBe('draw()');
  expect(await get('a-1.js', 'gzip, br;q=0')).toBe('Next');
  expect(await get('b.js', 'br')).toBe('Next');
  expect(await get('..%2Fchunks%2Fa-1.js', 'br')).toBe('Next');
});
