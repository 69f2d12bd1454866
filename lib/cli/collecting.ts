import { startCollector } from '@/lib/collector/collector';
import { startRetiring, watchListOf } from '@/lib/collector/retirement/retirement';
import { shareClusters, type Sharing } from '@/lib/collector/sharing/share-clusters';
import type { Config } from '@/lib/config/load-config';
import type { Logger } from '@/lib/model/logger';
import type { Database } from '@/lib/store/database';
import { startAlerts } from './alerting';
import { startMaintenance } from './maintenance';
import type { Service } from './service';

function startCollectors(
  { clusters, retention }: Config,
  database: Database,
  logger: Logger,
): Sharing {
  const { leases } = database;
  if (leases)
    return shareClusters({
      leases,
      clusters,
      logger,
      start: (settings, epoch) => startCollector({ database, settings, logger, epoch, retention }),
    });
  const collectors = clusters.map((settings) =>
    startCollector({ database, settings, logger, retention }),
  );
  return {
    isSenior: () => Promise.resolve(true),
    stop: async () => void (await Promise.all(collectors.map((each) => each.stop()))),
  };
}

export function startCollecting(config: Config, database: Database, service: Service): void {
  const { logger } = service;
  const collectors = startCollectors(config, database, logger);
  const stopMaintenance = startMaintenance(async () => {
    if (!(await collectors.isSenior())) return;
    const now = Date.now();
    await database.writer.maintain(await database.writer.safeRetention(config.retention, now), now);
  }, logger);
  // Side by side, so that a long fold keeps no poll from being written and no lease from moving.
  service.onStop(async () => void (await Promise.all([collectors.stop(), stopMaintenance()])));
  service.onStop(startRetiring(database, watchListOf(config.clusters, config.filePath), logger));
  startAlerts(config, database, service);
}
