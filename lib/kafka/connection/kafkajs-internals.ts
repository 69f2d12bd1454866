// Every use of kafkajs's private API is in this file, which is why the version is pinned.
// Its public admin client lacks requests that we need, and throws on a leaderless partition.
import type { Socket } from 'node:net';
import type { Logger, SASLOptions, Mechanism } from 'kafkajs';
// @ts-expect-error kafkajs has no types for its private modules.
import UntypedConnection from 'kafkajs/src/network/connection.js';
// @ts-expect-error It has no types either.
import UntypedEncoder from 'kafkajs/src/protocol/encoder.js';
// @ts-expect-error It has no types either.
import untypedErrors from 'kafkajs/src/protocol/error.js';
import { OWN_CLIENT_ID } from '@/lib/model/quota';
import type { ApiVersions } from '../protocol/request';

/** Brokers refuse to re-authenticate twice in a second, so this must stay below a token's life. */
const REAUTHENTICATE_BEFORE_EXPIRY_MS = 2000;
const NEVER_MS = 2 ** 31 - 1;

export type Sasl = SASLOptions | Mechanism;

interface Encoder {
  readonly buffer: Buffer;
  writeBuffer(value: Buffer): Encoder;
  writeBytes(value: string): void;
}

interface Connection {
  bytesNeeded: number;
  bytesBuffered: number;
  chunks: Buffer[];
  requestQueue: { scheduleCheckPendingRequests(): void };
  connect(): Promise<unknown>;
  authenticate(): Promise<void>;
  setVersions(versions: ApiVersions): void;
  setSupportAuthenticationProtocol(supported: boolean): void;
  processData(chunk: Buffer): void;
  send(exchange: {
    request: { apiKey: number; apiVersion: number; encode(): Encoder };
    response: Record<'decode' | 'parse', (payload: Buffer) => Buffer>;
  }): Promise<Buffer>;
}

export const Encoder = UntypedEncoder as new (bytes?: number) => Encoder;
const Connection = UntypedConnection as new (options: object) => Connection;
const { errorCodes } = untypedErrors as { errorCodes: { code: number; type: string }[] };

export const kafkaErrorName = (errorCode: number): string =>
  errorCodes.find(({ code }) => code === errorCode)?.type ?? `error ${errorCode}`;

const ignore = () => undefined;
const unchanged = (payload: Buffer) => payload;
const silent: Logger = {
  info: ignore,
  warn: ignore,
  error: ignore,
  debug: ignore,
  setLogLevel: ignore,
  namespace: () => silent,
};

export interface Framing {
  authenticate(versions: ApiVersions): Promise<void>;
  exchange(apiKey: number, apiVersion: number, body: Buffer): Promise<Buffer>;
}

/**
 * Puts kafkajs's framing, SASL and re-authentication on a connected socket. It runs no timer and
 * may leave a promise pending when the socket dies: deadlines are the caller's business.
 */
export function frameSocket(
  socket: Socket,
  options: { sasl: Sasl | null; maxReplyBytes: number; onBadFrame(): void },
): Framing {
  let reportConnected: () => void = ignore;
  const connection = new Connection({
    clientId: OWN_CLIENT_ID,
    logger: silent,
    sasl: options.sasl && { ...options.sasl },
    reauthenticationThreshold: REAUTHENTICATE_BEFORE_EXPIRY_MS,
    connectionTimeout: NEVER_MS,
    enforceRequestTimeout: false,
    socketFactory: ({ onConnect }: { onConnect: () => void }) => {
      reportConnected = onConnect;
      return socket;
    },
  });

  // The original re-arms itself for ever. Nothing is ever pending here, as we set no in-flight limit.
  connection.requestQueue.scheduleCheckPendingRequests = ignore;

  // The original throws on garbage from inside a socket event, and buffers a reply of any size.
  const processData = connection.processData.bind(connection);
  connection.processData = (chunk) => {
    try {
      processData(chunk);
      // It keeps an empty slice of the last reply, which holds all of that and has the next one copied.
      if (connection.bytesBuffered === 0) connection.chunks = [];
      if (connection.bytesNeeded > options.maxReplyBytes) options.onBadFrame();
    } catch {
      options.onBadFrame();
    }
  };

  connection.connect().catch(ignore);
  reportConnected();

  return {
    authenticate(versions) {
      connection.setVersions(versions);
      connection.setSupportAuthenticationProtocol(true);
      return connection.authenticate();
    },
    exchange: (apiKey, apiVersion, body) =>
      connection.send({
        request: { apiKey, apiVersion, encode: () => new Encoder(body.length).writeBuffer(body) },
        response: { decode: unchanged, parse: unchanged },
      }),
  };
}
