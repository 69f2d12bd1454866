import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo, Server, Socket } from 'node:net';
import { gzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';

/** Listens on loopback until the test ends. Returns `host:port`. */
export async function listen(server: Server): Promise<string> {
  const sockets: Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => socket.destroy())));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export const serve = async (handler: RequestListener, path = '/metrics'): Promise<string> =>
  `http://${await listen(createServer(handler))}${path}`;

/** Serves `page` gzipped and filtered by `name[]`, and notes the names that each request asked for. */
export async function fakeExporter(page: string) {
  const exporter = { page, asked: [] as string[][], url: '' };
  exporter.url = await serve((request, response) => {
    const names = new URLSearchParams(request.url?.split('?')[1]).getAll('name[]');
    exporter.asked.push(names);
    // Exporter 0.x writes a counter's HELP line with a `_total` that its series may lack.
    const isAsked = (line: string) =>
      [/^(?:# \w+ )?(\w*)/, /^# \w+ (\w*)_total /].some((name) =>
        names.includes(name.exec(line)?.[1] ?? ''),
      );
    const lines = exporter.page.split('\n').filter((line) => names.length === 0 || isAsked(line));
    response.setHeader('content-encoding', 'gzip').end(gzipSync(`${lines.join('\n')}\n`));
  });
  return exporter;
}
