import net from 'node:net';
import tls from 'node:tls';
import type { TlsSettings } from '@/lib/model/cluster-settings';
import { formatBytes, formatMs } from '@/lib/model/units';
import { KafkaFailure } from '../failure';
import { Reader } from '../protocol/reader';
import { API_KEYS, type ApiVersions, type Request } from '../protocol/request';
import { Writer } from '../protocol/writer';
import { addressText, type Address } from './address';
import { frameSocket, type Framing, type Sasl } from './kafkajs-internals';
import { closedBy, foreignReply, socketFailure } from './socket-failure';

const MAX_REPLY_BYTES = 128 * 2 ** 20;
const KEEP_ALIVE_MS = 60_000;

function openSocket({ host, port }: Address, settings: TlsSettings | null): net.Socket {
  if (!settings) return net.connect({ host, port });
  const { verify, serverName, anyName, ...pem } = settings;
  const servername = serverName ?? (net.isIP(host) ? undefined : host);
  try {
    // As in Java, a trusted certificate need not be a root.
    const trust = { allowPartialTrustChain: true, rejectUnauthorized: verify };
    const names = { servername, ...(anyName && { checkServerIdentity: () => undefined }) };
    return tls.connect({ host, port, ...pem, ...trust, ...names });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new KafkaFailure(
      'tls-certificate',
      `The client certificate, its key or the key's passphrase cannot be used (${code}).`,
    );
  }
}

/** One socket. Its first failure ends it, and rejects whatever is waiting on it. */
export class Channel {
  private readonly ended = new AbortController();
  private readonly where: string;
  private socket: net.Socket | null = null;
  private framing: Framing | null = null;

  constructor(
    private readonly address: Address,
    private readonly security: { tls: TlsSettings | null; sasl: Sasl | null },
    private readonly owner: AbortSignal,
  ) {
    this.where = addressText(address);
    if (owner.aborted) this.close();
    else owner.addEventListener('abort', this.close);
  }

  get isOpen(): boolean {
    return !this.ended.signal.aborted;
  }

  close = (): void =>
    this.end(new KafkaFailure('disconnected', `${this.where} was given up before it answered.`));

  async connect(timeoutMs: number): Promise<void> {
    this.ended.signal.throwIfAborted();
    const { where, security } = this;
    const socket = (this.socket = openSocket(this.address, security.tls));
    let inTlsHandshake = false;
    let firstBytes: Buffer | null = null;
    socket.setNoDelay(true).setKeepAlive(true, KEEP_ALIVE_MS);
    socket.on('connect', () => (inTlsHandshake = security.tls !== null));
    socket.on('error', (error) => this.end(socketFailure(where, error, { inTlsHandshake })));
    const ready = new Promise((resolve) =>
      socket.once(security.tls ? 'secureConnect' : 'connect', resolve),
    );
    await this.within(timeoutMs, 'accept a connection', ready);
    inTlsHandshake = false;
    socket.on('end', () => this.end(closedBy(where)));
    socket.once('data', (chunk: Buffer) => (firstBytes = chunk));
    this.framing = frameSocket(socket, {
      sasl: security.sasl,
      maxReplyBytes: MAX_REPLY_BYTES,
      // The first reply is a small one, so its length begins with a zero.
      onBadFrame: () =>
        this.end(
          firstBytes && firstBytes[0] !== 0
            ? foreignReply(where, firstBytes)
            : new KafkaFailure(
                'garbled',
                `${where} sent a reply that is garbled or over ${formatBytes(MAX_REPLY_BYTES)}.`,
              ),
        ),
    });
  }

  authenticate(versions: ApiVersions, timeoutMs: number): Promise<void> {
    return this.within(timeoutMs, 'finish the SASL login', this.framed().authenticate(versions));
  }

  async send<T>(request: Request<T>, timeoutMs: number): Promise<T> {
    const { api, version, flexible } = request;
    const writer = new Writer(flexible);
    writer.noTaggedFields();
    request.write(writer);
    writer.noTaggedFields();
    const exchange = this.framed().exchange(API_KEYS[api], version, writer.written());
    const reader = new Reader(await this.within(timeoutMs, `answer ${api}`, exchange), flexible);
    try {
      reader.skipTaggedFields();
      return request.read(reader);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      throw new KafkaFailure('garbled', `${this.where} sent a garbled reply to ${api}.`);
    }
  }

  private framed(): Framing {
    this.ended.signal.throwIfAborted();
    if (!this.framing) throw new Error('The channel is not connected');
    return this.framing;
  }

  private end(failure: KafkaFailure): void {
    this.owner.removeEventListener('abort', this.close);
    this.ended.abort(failure);
    this.socket?.destroy();
  }

  private within<T>(timeoutMs: number, step: string, work: Promise<T>): Promise<T> {
    const { signal } = this.ended;
    return new Promise<T>((resolve, reject) => {
      const timer = setTimeout(() => {
        const message = `${this.where} did not ${step} within ${formatMs(timeoutMs)}.`;
        this.end(new KafkaFailure('timeout', message));
      }, timeoutMs);
      const onEnd = () => {
        clearTimeout(timer);
        reject(signal.reason as KafkaFailure);
      };
      signal.addEventListener('abort', onEnd);
      void work.then(resolve, reject).finally(() => {
        clearTimeout(timer);
        signal.removeEventListener('abort', onEnd);
      });
    });
  }
}
