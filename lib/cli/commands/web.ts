import type { Config } from '@/lib/config/load-config';
import { startAlerts } from '../alerting';
import { openConfiguredDatabase } from '../databases';
import { requirePostgres } from '../requirements';
import { runService } from '../service';
import { reserveWebServer } from '../web-server';

export function web(config: Config): Promise<number> {
  requirePostgres('web', config);
  return runService(config, async (service) => {
    const server = await reserveWebServer(config, service);
    const database = await openConfiguredDatabase(config, service);
    startAlerts(config, database, service);
    await server.open(database);
  });
}
