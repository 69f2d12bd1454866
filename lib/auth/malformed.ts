import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { bodyTooLarge, MAX_BODY_BYTES } from '@/lib/io/request-body';
import { Rejection } from './replies';

const MAX_URL_BYTES = 16 * 1024;
export const MAX_HEADER_BYTES = 64 * 1024;
const MAX_PARAMETER_LENGTH = 4096;
/** Kafka takes a NUL in a client id, user or group, and so must a search for one. */
const TAKES_ANY_NAME = /^(?:client|user|group|who|(?:.+\.)?q)$/;
const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];

const badAddress = (message: string) => new Rejection(400, 'invalid-address', message);

function decodedPath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    throw badAddress('The path has a broken %-escape. A plain % is written %25.');
  }
}

function checkParameter(value: string, key: string): void {
  const refuse = (why: string) =>
    new Rejection(400, 'invalid-parameter', `${key.slice(0, 40)}: ${why}`);
  if (value.includes('\0') && !TAKES_ANY_NAME.test(key))
    throw refuse('This cannot hold a NUL character.');
  if (value.length > MAX_PARAMETER_LENGTH) {
    throw refuse(`This has ${value.length} characters, and the most is ${MAX_PARAMETER_LENGTH}.`);
  }
}

/** Refuses what would otherwise fail deep inside Next or PostgreSQL, and gives the address. */
export function checkedAddress({ url = '', method = '', headers }: IncomingMessage): URL {
  if (!METHODS.includes(method)) {
    const allow = METHODS.join(', ');
    throw new Rejection(405, 'wrong-method', `No route takes ${method}.`, { allow });
  }
  if (url.length > MAX_URL_BYTES) {
    const message = `The address is too long: ${url.length} bytes, and the most is ${MAX_URL_BYTES}.`;
    throw new Rejection(414, 'address-too-long', message);
  }
  if (Number(headers['content-length']) > MAX_BODY_BYTES) {
    const { code, message } = bodyTooLarge();
    throw new Rejection(413, code, message);
  }
  if (!url.startsWith('/')) throw badAddress('The address must be a path that starts with /.');
  const address = new URL(`http://brakelight.invalid${url}`);
  if (decodedPath(address.pathname).includes('\0')) {
    throw badAddress('A name in the path cannot hold a NUL character.');
  }
  address.searchParams.forEach(checkParameter);
  return address;
}

function unreadable({ code }: NodeJS.ErrnoException): Rejection {
  if (code === 'HPE_HEADER_OVERFLOW') {
    const message = `The address and headers are too long: the most is ${MAX_HEADER_BYTES} bytes.`;
    return new Rejection(431, 'headers-too-long', message);
  }
  if (code === 'ERR_HTTP_REQUEST_TIMEOUT') {
    return new Rejection(408, 'request-timeout', 'The request took too long to arrive.');
  }
  return new Rejection(
    400,
    'invalid-request',
    'This is not valid HTTP. Spaces and other special characters in an address must be %-escaped.',
  );
}

/** How long a sender may go on. To close on unread bytes would reset the connection and lose the reply. */
const LINGER_MS = 2_000;

/** For a server's `clientError`, to which Node by itself answers with no cause. */
export function rejectUnreadable(error: Error, socket: Duplex): void {
  if (socket.writableEnded) return;
  if (!socket.writable) return void socket.destroy();
  const { status, json } = unreadable(error);
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Content-Type: application/json',
    `Content-Length: ${Buffer.byteLength(json)}`,
    'Connection: close',
  ];
  socket.end(`${head.join('\r\n')}\r\n\r\n${json}`);
  setTimeout(() => socket.destroy(), LINGER_MS).unref();
}
