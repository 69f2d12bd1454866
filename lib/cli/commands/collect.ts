import type { Config } from '@/lib/config/load-config';
import { startCollecting } from '../collecting';
import { openConfiguredDatabase } from '../databases';
import { keepHeapTight } from '../heap';
import { requireCluster, requirePostgres } from '../requirements';
import { runService } from '../service';

export function collect(config: Config): Promise<number> {
  keepHeapTight();
  requirePostgres('collect', config);
  requireCluster('collect', config);
  return runService(config, async (service) => {
    startCollecting(config, await openConfiguredDatabase(config, service), service);
    service.logger.info('Brakelight is ready', {
      clusters: config.clusters.map(({ name }) => name),
    });
  });
}
