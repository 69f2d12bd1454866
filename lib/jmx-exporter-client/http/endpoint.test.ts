import { mkdtemp, rm } from 'node:fs/promises';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { makeCertificates } from '@/e2e/kafka/support/certificates';
import { failureOf, readerOf, readOnce } from '../testing/reading';
import { listen, serve } from '../testing/servers';
import { connectionFailure } from './connection-failure';

const PAGE = 'kafka_server_produce_throttle_time{client_id="a"} 12345\n';
const page = (_, response) => response.end(PAGE);
const codeOf = async (url, options) => (await failureOf(url, options)).code;
const rawServer = async (answer) =>
  `http://${await listen(net.createServer((socket) => socket.once('data', (data) => answer(socket, data))))}/metrics`;

describe('TLS', () => {
  let keys;
  beforeAll(async () => {
    const dir = await mkdtemp(join(tmpdir(), 'brakelight-tls-'));
    keys = await makeCertificates(dir).finally(() => rm(dir, { recursive: true }));
  });
  const secure = async (options = {}) =>
    `https://${await listen(https.createServer({ ...keys.broker, ...options }, page))}/metrics`;
  const trusting = (tls = {}) => ({ access: { tls: { ca: keys.ca, verify: true, ...tls } } });

  test('a private CA must be given, or checking switched off', async () => {
    const url = await secure();
    expect(await codeOf(url)).toBe('tls-certificate');
    expect((await readOnce(url, trusting())).ok).toBe(true);
    expect((await readOnce(url, trusting({ ca: undefined, verify: false }))).ok).toBe(true);
    expect((await failureOf(url, trusting({ serverName: 'other' }))).message).toContain(
      'another name',
    );
  });

  test('a client certificate', async () => {
    const url = await secure({ requestCert: true, ca: keys.ca });
    expect((await readOnce(url, trusting(keys.client))).ok).toBe(true);
    expect(await codeOf(url, trusting())).toBe('tls-certificate');
    expect((await failureOf(url, trusting(keys.stranger))).message).toContain('client certificate');
    const mismatched = trusting({ cert: keys.client.cert, key: keys.stranger.key });
    expect((await failureOf(url, mismatched)).message).toContain('its key');
  });

  test('against plaintext, and the reverse', async () => {
    expect(await codeOf((await secure()).replace('https', 'http'))).toBe('tls-expected');
    expect(await codeOf((await serve(page)).replace('http', 'https'))).toBe('plaintext-expected');
  });
});

describe('credentials', () => {
  const guarded = (expected) =>
    serve(({ headers }, response) => {
      if (headers.authorization === expected) response.end(PAGE);
      else response.writeHead(401).end(headers.authorization);
    });
  const BASIC = `Basic ${Buffer.from('ann:p@ß:s').toString('base64')}`;

  test('basic auth', async () => {
    const url = await guarded(BASIC);
    const basicAuth = { username: 'ann', password: 'p@ß:s' };
    expect((await readOnce(url, { access: { basicAuth } })).ok).toBe(true);
    expect((await failureOf(url)).message).toContain('none are set');
    const wrong = { basicAuth: { ...basicAuth, password: 'wrong' } };
    expect(await codeOf(url, { access: wrong })).toBe('authentication');
  });

  test('a bearer token', async () => {
    const url = await guarded('Bearer t0ken');
    expect((await readOnce(url, { access: { bearerToken: 't0ken' } })).ok).toBe(true);
    expect(await codeOf(url, { access: { bearerToken: 'wrong' } })).toBe('authentication');
    expect(await codeOf(url, { access: { bearerToken: 't0\nken' } })).toBe('authentication');
  });

  test.each([200, 302, 401, 403, 500])(
    'are not in the message after an echo with %i',
    async (status) => {
      const url = await serve((request, response) => {
        const echo = `${request.url} ${request.headers.authorization}`;
        response.writeHead(status, { location: `https://127.0.0.1:1${request.url}` }).end(echo);
      });
      const messages = [
        await failureOf(`${url}?key=s3cret`, { access: { bearerToken: 's3cret' } }),
        await failureOf(url, { access: { basicAuth: { username: 's3cret', password: 's3cret' } } }),
      ];
      expect(JSON.stringify(messages)).not.toMatch(/s3cret|czNjcmV0/);
    },
  );

  test('follow a redirect within the origin, and no other', async () => {
    let strangerWasAsked = false;
    const stranger = await serve((_, response) => response.end(String((strangerWasAsked = true))));
    const url = await serve(({ url: path, headers }, response) => {
      const location = { '/metrics': '/here', '/away': stranger, '/loop': '/loop' }[path];
      if (location) response.writeHead(307, { location }).end();
      else response.end(headers.authorization ? PAGE : '');
    });
    const options = { access: { bearerToken: 't' } };
    expect((await readOnce(url, options)).ok).toBe(true);
    expect(await codeOf(url.replace('metrics', 'away'), options)).toBe('redirect');
    expect(await codeOf(url.replace('metrics', 'loop'), options)).toBe('redirect');
    expect(strangerWasAsked).toBe(false);
  });
});

describe('failures', () => {
  const gzip = (body) => (_, response) => response.setHeader('content-encoding', 'gzip').end(body);
  const status =
    (code, body = '') =>
    (_, response) =>
      response.writeHead(code).end(body);

  test.each([
    ['not-authorized', status(403)],
    ['http-status', status(404)],
    ['http-status', status(503, PAGE)],
    ['tls-expected', status(400, 'The plain HTTP request was sent to HTTPS port')],
    ['no-kafka-metrics', status(500, 'JMXCollector waiting for startDelaySeconds')],
    ['html-page', status(200, '<html>')],
    ['garbled', gzip(PAGE)],
    ['disconnected', gzip(gzipSync(PAGE).subarray(0, -10))],
    ['disconnected', (_, response) => response.write(PAGE, () => response.destroy())],
    ['disconnected', (request) => request.socket.destroy()],
  ])('%s (%#)', async (code, handler) => {
    expect(await codeOf(await serve(handler))).toBe(code);
  });

  test.each([
    ['wrong-protocol', (socket) => socket.end('SSH-2.0-OpenSSH\r\n')],
    ['rmi-port', (socket, data) => socket.end(String(data).startsWith('JRMI') ? 'N\0\t' : '')],
    ['disconnected', (socket) => socket.end(`HTTP/1.0 200 OK\r\n\r\n${PAGE.slice(0, -3)}`)],
  ])('%s, below HTTP', async (code, answer) => {
    expect(await codeOf(await rawServer(answer))).toBe(code);
  });

  test('a port on which nothing listens', async () => {
    const server = http.createServer();
    const address = await listen(server);
    await new Promise((closed) => server.close(closed));
    expect(await codeOf(`http://${address}/metrics`)).toBe('refused');
  });

  test('a name that does not resolve', () => {
    const error = Object.assign(new Error(), { code: 'ENOTFOUND', syscall: 'getaddrinfo' });
    expect(connectionFailure(error, new URL('http://kafka-1')).failure.code).toBe('dns');
  });

  test('an address that is no URL', async () => {
    expect((await failureOf('http://')).message).toContain('not an http');
  });
});

test('a kept connection that the server has dropped is replaced', async () => {
  const used = new Set();
  const reader = readerOf(
    await serve(({ socket }, response) => {
      if (used.has(socket)) socket.destroy();
      else response.end(PAGE);
      used.add(socket);
    }),
  );
  expect((await reader.read()).outcome.ok).toBe(true);
  expect((await reader.read()).outcome.ok).toBe(true);
  await reader.close();
});

test('closing ends a read that is under way', async () => {
  const reader = readerOf(await serve(() => void reader.close()));
  expect((await reader.read()).outcome.failure.message).toContain('no longer being read');
});
