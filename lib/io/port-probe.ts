import net from 'node:net';

const PROBE_TIMEOUT_MS = 1500;
const RMI_GREETING = 'JRMI\x00\x02K';
const RMI_ACKNOWLEDGEMENT = 'N\0';

/** Stands for the reply of a peer that took part in a TLS handshake, even to refuse it. */
export const TLS_SPOKEN = 'TLS';

type Address = Pick<net.TcpNetConnectOpts, 'host' | 'port'>;

/** The first bytes that arrive, as Latin-1; empty if none do. Ends the socket. */
export function firstReply(socket: net.Socket, signal: AbortSignal): Promise<string> {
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
  });
}

export async function replyToGreeting(
  { host, port }: Address,
  greeting: string,
  signal: AbortSignal,
): Promise<string> {
  if (signal.aborted) return '';
  const socket = net.connect({ host, port });
  socket.write(greeting, 'latin1');
  return firstReply(socket, signal);
}

export const speaksRmi = async (address: Address, signal: AbortSignal): Promise<boolean> =>
  (await replyToGreeting(address, RMI_GREETING, signal)).startsWith(RMI_ACKNOWLEDGEMENT);
