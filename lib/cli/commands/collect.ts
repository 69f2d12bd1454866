import type { Config } from '@/lib/config/load-config';
import { startCollecting } from '../collecting';
import { keepCollectorSmall } from '../collector-heap';
import { openConfiguredDatabase } from '../databases';
import { requireCluster, requirePostgres } from '../requirements';
import { runService } from '../service';

export function collect(config: Config): Promise<number> {
  keepCollectorSmall();
  requirePostgres('collect', config);
  requireCluster('collect', config);
  return runService(config, async (service) => {
    startCollecting(config, await openConfiguredDatabase(config, service), service);
    service.logger.info('Brakelight is ready', {
      clusters: config.clusters.map(({ name }) => name),
    });
  });
}
