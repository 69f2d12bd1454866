import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:net';

export const LOOPBACK = '127.0.0.1';

const BLOCK_SIZE = 200;
const SLOTS_PER_USE = 10;
// Below the range of outgoing connections, so that none takes the port of a broker that is down.
const FIRST_PORT = 12_000;
const BLOCKS = 100;

export interface Ports {
  /** The port for one use on one node. Its last digit is the slot, so `{id}` templates work. */
  of(use: string, slot: number): number;
  release(): void;
}

async function bind(port: number): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).listen(port, LOOPBACK);
  await once(server, 'listening');
  return server.unref();
}

/** Reserves a block of free ports. Its first port stays bound, which keeps other labs out. */
export async function reservePorts(): Promise<Ports> {
  for (let attempt = 0; attempt < BLOCKS; attempt++) {
    const base = FIRST_PORT + randomInt(BLOCKS) * BLOCK_SIZE;
    const tried = await Promise.allSettled(
      Array.from({ length: BLOCK_SIZE }, (_, offset) => bind(base + offset)),
    );
    const bound = tried.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    const lock = bound.length === BLOCK_SIZE ? bound.shift() : undefined;
    await Promise.all(bound.map((server) => once(server.close(), 'close')));
    if (!lock) continue;
    const uses = ['lock'];
    return {
      of(use, slot) {
        if (!uses.includes(use)) uses.push(use);
        const offset = uses.indexOf(use) * SLOTS_PER_USE + slot;
        if (offset >= BLOCK_SIZE) throw new Error('The lab has too many listeners.');
        return base + offset;
      },
      release: () => void lock.close(),
    };
  }
  throw new Error(`Found no ${BLOCK_SIZE} free ports in a row on ${LOOPBACK}.`);
}
