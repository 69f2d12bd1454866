import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';

export interface Sending {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
}

/** Unlike `fetch`, sends the path and every header as given, and follows no redirect. */
export async function send(server: string, path: string, { body, ...rest }: Sending = {}) {
  const { port } = new URL(server);
  const sent = request({ host: '127.0.0.1', port, path, agent: false, ...rest }).end(body);
  const [reply] = (await once(sent, 'response')) as [IncomingMessage];
  // A server that refuses early may close before all is sent.
  sent.on('error', () => undefined);
  return { status: reply.statusCode ?? 0, headers: reply.headers, body: await text(reply) };
}

export const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

export const postPassword = (server: string, password: string, headers = {}, next = '/') =>
  send(server, '/sign-in/password', {
    method: 'POST',
    headers,
    body: new URLSearchParams({ password, next }).toString(),
  });

/** The header with which a browser would answer this reply. */
export const cookieFrom = ({ headers }: Pick<IncomingMessage, 'headers'>) => ({
  cookie: headers['set-cookie']?.[0]?.split(';')[0] ?? '',
});
