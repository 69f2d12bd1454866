import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { capturedFamilies } from './capture';
import { neededFamilies, unneededFamilies, type Family } from './families';
import { INTERVAL_MS, type FleetShape } from './shape';

const SHARED_PAGE_MS = 300;

/** As Java prints a double. */
function javaNumber(value: number): string {
  if (value >= 1e7)
    return value
      .toExponential()
      .replace(/^(\d)e/, '$1.0e')
      .replace('e+', 'E');
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

export function render(families: Family[], broker: number): string {
  let text = '';
  for (const { name, attribute, comments, samples } of families) {
    const bean = name.startsWith('kafka_') ? ` kafka:name=Bean,attribute=${attribute}` : '';
    text +=
      comments ??
      `# HELP ${name} Attribute exposed for management${bean}\n# TYPE ${name} untyped\n`;
    for (const [labels, value] of samples(broker))
      text += `${name}${labels} ${javaNumber(value)}\n`;
  }
  return text;
}

/** As the exporter's `name[]` knows it. */
export const familyName = (name: string): string => name.replace(/_(total|sum)$/, '');

export const familiesOf = (shape: FleetShape): { needed: Family[]; unneeded: Family[] } =>
  shape.capture
    ? { needed: capturedFamilies(shape.capture), unneeded: [] }
    : { needed: neededFamilies(shape), unneeded: unneededFamilies() };

/** Serves `/ID/metrics` for every broker, and honours `name[]` and `Accept-Encoding`. */
export function createExporters(shape: FleetShape): Server {
  const { needed, unneeded } = familiesOf(shape);
  // Printing costs more than reading, so all brokers share the unneeded part of each interval.
  let shared = { at: -Infinity, gzipped: Buffer.of() };
  function sharedPart(): Buffer {
    if (Date.now() - shared.at >= INTERVAL_MS) {
      shared = { at: Date.now(), gzipped: gzipSync(render(unneeded, 0)) };
    }
    return shared.gzipped;
  }

  // For the same reason, clusters share the page of each broker id for a moment.
  const recent = new LRUCache<string, Buffer>({ max: 100, ttl: SHARED_PAGE_MS });
  function gzipped(url: string, page: () => string): Buffer {
    const bytes = recent.get(url) ?? gzipSync(page());
    if (shape.clusters && !recent.has(url)) recent.set(url, bytes);
    return bytes;
  }

  function answer(request: IncomingMessage, response: ServerResponse) {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://fleet');
    const broker = Number(pathname.split('/')[1]);
    const names = new Set(searchParams.getAll('name[]'));
    const isAsked = ({ name }: Family) => names.has(name) || names.has(familyName(name));
    const page = () =>
      render(names.size ? [...needed, ...unneeded].filter(isAsked) : needed, broker);
    response.setHeader('content-type', 'text/plain; version=0.0.4; charset=utf-8');
    if (!request.headers['accept-encoding']?.includes('gzip')) {
      return void response.end(names.size ? page() : page() + render(unneeded, 0));
    }
    response.setHeader('content-encoding', 'gzip');
    response.write(gzipped(request.url ?? '', page));
    response.end(names.size || unneeded.length === 0 ? undefined : sharedPart());
  }

  // One page to a turn of the event loop, or 300 of them would keep the admin API from answering.
  let turn = Promise.resolve();
  // Readers keep their connections for longer than Node would.
  return createServer({ keepAliveTimeout: 0, requestTimeout: 0 }, (request, response) => {
    turn = turn.then(() => setImmediate()).then(() => answer(request, response));
  });
}
