import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { format } from 'node:util';
import type createNext from 'next';
import type { Logger } from '@/lib/model/logger';
import { BUILT_WEB_DIR, PACKAGE_DIR, RUNS_FROM_SOURCE } from './package-paths';
import { sendPackedAsset } from './packed-assets';
import type { Service } from './service';

export type RequestHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/**
 * What Next's own server.js sets. We cannot use that one: it exits before the database closes.
 * The variable is private to Next, which is why package.json names an exact version.
 */
function standaloneEnvironment() {
  const manifest = readFileSync(join(BUILT_WEB_DIR, '.next', 'required-server-files.json'), 'utf8');
  const { config } = JSON.parse(manifest) as { config: unknown };
  return { NODE_ENV: 'production', __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(config) };
}

/** Next writes to the console, in lines that are neither structured nor free of secrets. */
function logInsteadOfConsole(logger: Logger): void {
  Object.assign(console, {
    log: () => undefined,
    warn: (...parts: unknown[]) => logger.warn('The pages warn', { detail: format(...parts) }),
    error: (...parts: unknown[]) =>
      logger.error('A page or route failed', { detail: format(...parts) }),
  });
}

/** Loads the built pages or, when run from source, Next's development server. */
export async function loadNextApp(
  address: { hostname: string; port: number },
  service: Service,
): Promise<RequestHandler> {
  const dir = RUNS_FROM_SOURCE ? PACKAGE_DIR : BUILT_WEB_DIR;
  const environment = RUNS_FROM_SOURCE ? {} : standaloneEnvironment();
  // eslint-disable-next-line no-restricted-syntax -- Next takes these settings in no other way.
  Object.assign(process.env, environment, { NEXT_TELEMETRY_DISABLED: '1' });
  if (!RUNS_FROM_SOURCE) logInsteadOfConsole(service.logger);
  const next = createRequire(join(dir, 'package.json'))('next') as typeof createNext;
  // Given none, Next takes our server's Upgrade requests, ahead of sign-in. Only hot reload needs them.
  const httpServer = RUNS_FROM_SOURCE ? undefined : createServer();
  const app = next({ dir, dev: RUNS_FROM_SOURCE, httpServer, ...address });
  await app.prepare();
  service.onStop(() => app.close());
  const handle = app.getRequestHandler();
  return async (request, response) => {
    if (!(await sendPackedAsset(dir, request, response))) await handle(request, response);
  };
}
