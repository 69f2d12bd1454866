import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '@/lib/config/load-config';
import { InputError } from '@/lib/model/input-error';
import type { Database } from '@/lib/store/database';
import { shareWithWeb } from '@/lib/store/shared-database';
import { loadNextApp, type RequestHandler } from './next-app';
import type { Service } from './service';

const DRAIN_MS = 3_000;
/** Longer than the 60 s after which load balancers commonly drop an idle connection. */
const KEEP_ALIVE_MS = 65_000;

async function listen(server: Server, { host, port }: Config): Promise<number> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const problem = {
      EADDRINUSE: `Port ${port} on ${host} is in use. Stop what holds it, or give --port.`,
      EACCES: `This user may not listen on port ${port}. Give another with --port.`,
      EADDRNOTAVAIL: `${host} is not an address of this machine. Check --host.`,
    }[(error as NodeJS.ErrnoException).code ?? ''];
    throw new InputError('listen', problem ?? `Cannot listen on ${host}: ${String(error)}`);
  }
  return (server.address() as AddressInfo).port;
}

async function drain(server: Server): Promise<void> {
  await Promise.race([once(server.close(), 'close'), sleep(DRAIN_MS)]);
  server.closeAllConnections();
}

/**
 * Takes the port at once, so that a busy one is reported before any slow work. Requests wait
 * until `open` is called.
 */
export async function reserveWebServer(config: Config, service: Service) {
  const { logger } = service;
  let release: (handler: RequestHandler) => void;
  const handler = new Promise<RequestHandler>((resolve) => (release = resolve));
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    handler
      .then((handle) => handle(request, response))
      .catch((error: unknown) => {
        logger.error('A request failed', { path: request.url?.split('?')[0], error });
        if (!response.headersSent) response.statusCode = 500;
        response.end();
      });
  });
  const port = await listen(server, config);

  return {
    async open(database: Database): Promise<void> {
      shareWithWeb(database);
      release(await loadNextApp({ hostname: config.host, port }, service));
      service.onStop(() => drain(server));
      const host = isIPv6(config.host) ? `[${config.host}]` : config.host;
      logger.info('Brakelight is ready', { url: `http://${host}:${port}` });
    },
  };
}
