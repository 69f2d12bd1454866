import { existsSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { BULK_REQUEST } from '@/lib/jmx-exporter-client/jolokia/bulk-read';
import { familiesFor } from '@/lib/jmx-exporter-client/page/families';

const DIR = new URL('../../lib/jmx-exporter-client/fixtures/', import.meta.url);
const KEPT_REQUESTS = /request="(Produce|Fetch(Consumer|Follower)?|Metadata)[",]/;
const UNWANTED_NAMES_PER_KEPT = 20;

/** Several tests go through every page of the top folder, and expect a stock file's of each. */
function save(name: string, text: string): void {
  const stock = new URL(`${name}.gz`, DIR);
  const file = existsSync(stock) ? stock : new URL(`others/${name}.gz`, DIR);
  writeFileSync(file, gzipSync(text, { level: 9 }));
}

/** Keeps the names that may be read and a sample of the others, and no line with a path. */
export function savePage(name: string, page: string): void {
  const order = new Map<string, number>();
  const lines = page.split('\n').filter((line) => {
    const series = /^(?:# \w+ )?(\w+)/.exec(line)?.[1];
    if (!series || /[="_]\/|_(tmp|root|home|usr)_|target_info/.test(line)) return false;
    if (line.includes('request="') && !KEPT_REQUESTS.test(line)) return false;
    if (!order.has(series)) order.set(series, order.size);
    return familiesFor().named(series) ?? (order.get(series) ?? 0) % UNWANTED_NAMES_PER_KEPT === 0;
  });
  save(`${name}.txt`, `${lines.join('\n')}\n`);
}

export async function saveJolokiaReply(url: string): Promise<void> {
  save('jolokia.json', await (await fetch(url, { method: 'POST', body: BULK_REQUEST })).text());
}
