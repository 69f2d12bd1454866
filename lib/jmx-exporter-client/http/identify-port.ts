import tls from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import { firstReply, replyToGreeting, speaksRmi, TLS_SPOKEN } from '@/lib/io/port-probe';
import { ScrapeError } from '../scrape-error';
import { plaintextExpected, tlsExpected } from './status';

/** ApiVersions v0, whose reply repeats the correlation id `brak`. */
const KAFKA_GREETING = '\0\0\0\x0a\0\x12\0\0brak\xff\xff';
/** A path that the exporter answers without reading any MBean. */
const HTTP_GREETING = 'GET /-/healthy HTTP/1.0\r\n\r\n';

/** Most servers meet a foreign protocol by hanging up, so greet this one in each likely way. */
export async function identifyPort(url: URL, signal: AbortSignal): Promise<ScrapeError | null> {
  const isTls = url.protocol === 'https:';
  const host = urlToHttpOptions(url).hostname ?? '';
  const address = { host, port: Number(url.port || (isTls ? 443 : 80)) };
  const greet = (greeting: string) => replyToGreeting(address, greeting, signal);
  const [isRmi, kafka, otherScheme] = await Promise.all([
    speaksRmi(address, signal),
    greet(KAFKA_GREETING),
    // Nothing is sent after this handshake, so the certificate does not matter.
    isTls
      ? greet(HTTP_GREETING)
      : firstReply(tls.connect({ ...address, rejectUnauthorized: false }), signal),
  ]);
  if (isRmi) {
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
