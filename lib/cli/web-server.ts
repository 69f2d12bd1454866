import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { openGate } from '@/lib/auth/gate';
import { MAX_HEADER_BYTES, rejectUnreadable } from '@/lib/auth/malformed';
import { isOnLoopback, refuseUnsafeStart, type Site } from '@/lib/auth/site';
import { httpOrigin } from '@/lib/config/forms/addresses';
import type { Config } from '@/lib/config/load-config';
import { InputError } from '@/lib/model/input-error';
import type { Database } from '@/lib/store/database';
import { sessionRecords } from '@/lib/store/session-records';
import { shareWithWeb } from '@/lib/store/shared-database';
import { loadNextApp, type RequestHandler } from './next-app';
import { RUNS_FROM_SOURCE } from './package-paths';
import type { Service } from './service';

const DRAIN_MS = 3_000;
/** Longer than the 60 s after which load balancers commonly drop an idle connection. */
const KEEP_ALIVE_MS = 65_000;
const MONITORED_PATHS = ['/api/health', '/api/ready', '/metrics'];

/** A name is resolved once, so that the address that is judged is the one listened on. */
async function siteOf({ host, publicUrl, auth, teams }: Config): Promise<Site> {
  const { address } = await lookup(host).catch(() => {
    throw new InputError('listen', `Cannot find the address of ${host}. Check --host.`);
  });
  return { host, address, publicUrl, auth, teams };
}

async function listen(server: Server, { host, address }: Site, port: number): Promise<number> {
  try {
    await once(server.listen(port, address), 'listening');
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
  const site = await siteOf(config);
  refuseUnsafeStart(site);
  if (site.auth === 'none' && !isOnLoopback(site)) {
    logger.warn('Sign-in is off, so anyone who can reach this address sees everything');
  }
  let release: (handler: RequestHandler) => void;
  const handler = new Promise<RequestHandler>((resolve) => (release = resolve));
  const options = { keepAliveTimeout: KEEP_ALIVE_MS, maxHeaderSize: MAX_HEADER_BYTES };
  const server = createServer(options, (request, response) => {
    handler
      .then((handle) => handle(request, response))
      .catch((error: unknown) => {
        logger.error('A request failed', { path: request.url?.split('?')[0], error });
        if (!response.headersSent) response.statusCode = 500;
        response.end();
      });
  });
  server.on('clientError', rejectUnreadable);
  const port = await listen(server, site, config.port);

  return {
    /** `onRead` is called for each request that is let in, but for assets and monitors. */
    async open(database: Database, onRead?: () => void): Promise<void> {
      const records = sessionRecords(database);
      const gate = await openGate(site, { records, logger, development: RUNS_FROM_SOURCE });
      service.onStop(gate.stop);
      shareWithWeb(database, gate.access);
      const pages = await loadNextApp({ hostname: config.host, port }, service);
      release(
        gate.guard((request, response) => {
          const { url = '' } = request;
          if (!MONITORED_PATHS.includes(url) && !url.startsWith('/_next/static/')) onRead?.();
          return pages(request, response);
        }),
      );
      service.onStop(() => drain(server));
      logger.info('Brakelight is ready', { url: httpOrigin(config.host, port) });
    },
  };
}
