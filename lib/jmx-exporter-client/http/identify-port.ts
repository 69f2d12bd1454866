import net from 'node:net';
import tls from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import { ScrapeError } from '../scrape-error';
import { plaintextExpected, tlsExpected } from './status';

const PROBE_TIMEOUT_MS = 1000;
const RMI_GREETING = 'JRMI\x00\x02K';
const RMI_ACKNOWLEDGEMENT = /^N\0/;
/** ApiVersions v0, whose reply repeats the correlation id `brak`. */
const KAFKA_GREETING = '\0\0\0\x0a\0\x12\0\0brak\xff\xff';
/** A path that the exporter answers without reading any MBean. */
const HTTP_GREETING = 'GET /-/healthy HTTP/1.0\r\n\r\n';
const TLS_SPOKEN = 'TLS';

function firstReply(socket: net.Socket, signal: AbortSignal, greeting = ''): Promise<string> {
  return new Promise((resolve) => {
    const finish = (reply: string) => {
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
      socket.destroy();
      resolve(reply);
    };
    const giveUp = () => finish('');
    const timer = setTimeout(giveUp, PROBE_TIMEOUT_MS);
    signal.addEventListener('abort', giveUp);
    socket.on('data', (chunk) => finish(chunk.toString('latin1')));
    socket.on('secureConnect', () => finish(TLS_SPOKEN));
    socket.on('error', ({ message }) => finish(message.includes(' alert ') ? TLS_SPOKEN : ''));
    socket.on('close', giveUp);
    if (greeting) socket.write(greeting, 'latin1');
  });
}

/** Most servers meet a foreign protocol by hanging up, so greet this one in each likely way. */
export async function identifyPort(url: URL, signal: AbortSignal): Promise<ScrapeError | null> {
  const isTls = url.protocol === 'https:';
  const host = urlToHttpOptions(url).hostname ?? '';
  const address = { host, port: Number(url.port || (isTls ? 443 : 80)) };
  const greet = (greeting: string) => firstReply(net.connect(address), signal, greeting);
  const [rmi, kafka, otherScheme] = await Promise.all([
    greet(RMI_GREETING),
    greet(KAFKA_GREETING),
    // Nothing is sent after this handshake, so the certificate does not matter.
    isTls
      ? greet(HTTP_GREETING)
      : firstReply(tls.connect({ ...address, rejectUnauthorized: false }), signal),
  ]);
  if (RMI_ACKNOWLEDGEMENT.test(rmi)) {
    return new ScrapeError(
      'rmi-port',
      'is a JMX (RMI) port, which only Java can read. Give the HTTP port of a JMX exporter or of Jolokia.',
    );
  }
  if (kafka.slice(4, 8) === 'brak') {
    return new ScrapeError(
      'wrong-protocol',
      'is a Kafka listener. Give the HTTP port of a JMX exporter or of Jolokia.',
    );
  }
  if (!isTls) return otherScheme === TLS_SPOKEN ? tlsExpected() : null;
  // Some HTTPS servers answer plain text with a 400.
  return /^HTTP\/\S+ (?!400)/.test(otherScheme) ? plaintextExpected() : null;
}
