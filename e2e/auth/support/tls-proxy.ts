import { once } from 'node:events';
import { request as forward } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import type { KeyPair } from '@/e2e/kafka/support/certificates';

/** The least helpful proxy: it replaces `Host` and adds no header, as a bare nginx `proxy_pass` does. */
export async function startTlsProxy(keyPair: KeyPair) {
  let upstream = '';
  const server = createServer(keyPair, (request, response) => {
    const { host, ...headers } = request.headers;
    const options = { method: request.method, path: request.url, headers };
    const forwarded = forward(upstream, options, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    request.pipe(forwarded.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    forwardTo: (url: string) => (upstream = url),
    close: () => server.close().closeAllConnections(),
  };
}
