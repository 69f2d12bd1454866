import net from 'node:net';
import { KafkaFailure } from '../failure';
import { addressText, type Address } from './address';
import { httpPort } from './socket-failure';

const PROBE_TIMEOUT_MS = 1500;
const RMI_GREETING = 'JRMI\x00\x02K';
const RMI_ACKNOWLEDGEMENT = 'N';

const firstReplyTo = ({ host, port }: Address, greeting: string, signal: AbortSignal) =>
  new Promise<string>((resolve) => {
    const socket = net.connect({ host, port });
    const finish = (reply = '') => {
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
      socket.destroy();
      resolve(reply);
    };
    const giveUp = () => finish();
    const timer = setTimeout(giveUp, PROBE_TIMEOUT_MS);
    signal.addEventListener('abort', giveUp);
    socket.on('data', (chunk) => finish(chunk.toString('latin1')));
    socket.on('error', giveUp).on('close', giveUp).write(greeting, 'latin1');
  });

/** A broker's JMX and exporter ports meet a Kafka request with silence, so greet them their way. */
export async function identifyPort(
  address: Address,
  signal: AbortSignal,
): Promise<KafkaFailure | null> {
  if (signal.aborted) return null;
  const where = addressText(address);
  const http = await firstReplyTo(address, 'HEAD /favicon.ico HTTP/1.0\r\n\r\n', signal);
  if (http.startsWith('HTTP/')) return httpPort(where);
  const rmi = signal.aborted ? '' : await firstReplyTo(address, RMI_GREETING, signal);
  if (!rmi.startsWith(RMI_ACKNOWLEDGEMENT)) return null;
  return new KafkaFailure(
    'rmi-port',
    `${where} is a JMX (RMI) port, not Kafka. Give the port of a Kafka listener, often 9092.`,
  );
}
