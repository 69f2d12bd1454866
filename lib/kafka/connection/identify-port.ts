import { replyToGreeting, speaksRmi } from '@/lib/io/port-probe';
import { KafkaFailure } from '../failure';
import { addressText, type Address } from './address';
import { httpPort } from './socket-failure';

/** A broker's JMX and exporter ports meet a Kafka request with silence, so greet them their way. */
export async function identifyPort(
  address: Address,
  signal: AbortSignal,
): Promise<KafkaFailure | null> {
  const where = addressText(address);
  const http = await replyToGreeting(address, 'HEAD /favicon.ico HTTP/1.0\r\n\r\n', signal);
  if (http.startsWith('HTTP/')) return httpPort(where);
  if (!(await speaksRmi(address, signal))) return null;
  return new KafkaFailure(
    'rmi-port',
    `${where} is a JMX (RMI) port, not Kafka. Give the port of a Kafka listener, often 9092.`,
  );
}
