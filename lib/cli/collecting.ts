import { startCollector } from '@/lib/collector/collector';
import type { Config } from '@/lib/config/load-config';
import type { Database } from '@/lib/store/database';
import { startMaintenance } from './maintenance';
import type { Service } from './service';

export function startCollecting(config: Config, database: Database, service: Service): void {
  const { logger } = service;
  const collectors = config.clusters.map((settings) =>
    startCollector({ database, settings, logger }),
  );
  service.onStop(async () => void (await Promise.all(collectors.map((each) => each.stop()))));
  service.onStop(
    startMaintenance(() => database.writer.maintain(config.retention, Date.now()), logger),
  );
}
