import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { neededFamilies, unneededFamilies, type Family } from './families';
import { INTERVAL_MS, type FleetShape } from './shape';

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
  for (const { name, attribute, samples } of families) {
    const bean = name.startsWith('kafka_') ? ` kafka:name=Bean,attribute=${attribute}` : '';
    text += `# HELP ${name} Attribute exposed for management${bean}\n# TYPE ${name} untyped\n`;
    for (const [labels, value] of samples(broker))
      text += `${name}${labels} ${javaNumber(value)}\n`;
  }
  return text;
}

/** Serves `/ID/metrics` for every broker, gzipped, and honours `name[]`. */
export function createExporters(shape: FleetShape): Server {
  const needed = neededFamilies(shape);
  const unneeded = unneededFamilies();
  // Printing costs more than reading, so all brokers share the unneeded part of each interval.
  let shared = { at: -Infinity, gzipped: Buffer.of() };
  function sharedPart(): Buffer {
    if (Date.now() - shared.at >= INTERVAL_MS) {
      shared = { at: Date.now(), gzipped: gzipSync(render(unneeded, 0)) };
    }
    return shared.gzipped;
  }

  function answer(request: IncomingMessage, response: ServerResponse) {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://fleet');
    const broker = Number(pathname.split('/')[1]);
    const names = new Set(searchParams.getAll('name[]'));
    const asked = names.size ? [...needed, ...unneeded].filter((f) => names.has(f.name)) : needed;
    response.writeHead(200, {
      'content-type': 'text/plain; version=0.0.4; charset=utf-8',
      'content-encoding': 'gzip',
    });
    response.write(gzipSync(render(asked, broker)));
    response.end(names.size ? undefined : sharedPart());
  }

  // One page to a turn of the event loop, or 300 of them would keep the admin API from answering.
  let turn = Promise.resolve();
  // Readers keep their connections for longer than Node would.
  return createServer({ keepAliveTimeout: 0, requestTimeout: 0 }, (request, response) => {
    turn = turn.then(() => setImmediate()).then(() => answer(request, response));
  });
}
