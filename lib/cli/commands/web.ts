import type { Config } from '@/lib/config/load-config';
import { startAlerts } from '../alerting';
import { openConfiguredDatabase, openWithReplica } from '../databases';
import { requirePostgres } from '../requirements';
import { runService } from '../service';
import { reserveWebServer } from '../web-server';

export function web(config: Config): Promise<number> {
  requirePostgres('web', config);
  return runService(config, async (service) => {
    const server = await reserveWebServer(config, service);
    const database = await openConfiguredDatabase(config, service);
    // Alerts stay on the primary: one that is judged on old data would not be judged again.
    startAlerts(config, database, service);
    const { replicaUrl } = config;
    await server.open(replicaUrl ? await openWithReplica(config, replicaUrl, service) : database);
  });
}
