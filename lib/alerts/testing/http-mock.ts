import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  raw: string;
  body: ReturnType<typeof JSON.parse>;
  /** On the monotonic clock. */
  at: number;
  /** Null until it is answered. */
  status: number | null;
}

interface Answer {
  status: number;
  headers?: Record<string, string>;
  body?: string;
}

/** A webhook, Slack or PagerDuty on loopback, for the length of one test. */
export async function httpMock(
  answer: (request: Received) => Answer | Promise<Answer> = () => ({ status: 200 }),
) {
  const server = createServer(async (request, response) => {
    const raw = await text(request).catch(() => null);
    if (raw === null) return;
    const { url: path = '', headers } = request;
    const received: Received = {
      path,
      headers,
      raw,
      body: JSON.parse(raw),
      at: performance.now(),
      status: null,
    };
    mock.received.push(received);
    const reply = await mock.answer(received);
    received.status = reply.status;
    response.writeHead(reply.status, reply.headers).end(reply.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  const mock = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    received: [] as Received[],
    answer,
    close,
    /** The webhook messages that it took, each as `firing client-throttled`. */
    taken: (path?: string) =>
      mock.received
        .filter((each) => each.status === 200 && each.path === (path ?? each.path))
        .map(({ body }) => `${body.status} ${body.finding?.kind ?? body.cluster}`),
  };
  return mock;
}
