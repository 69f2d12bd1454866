import { hostname } from 'node:os';
import { startAlerting } from '@/lib/alerts/alerting';
import { httpOrigin, isEveryAddress } from '@/lib/config/forms/addresses';
import type { Config } from '@/lib/config/load-config';
import { matchesPattern } from '@/lib/model/name-pattern';
import type { Database } from '@/lib/store/database';
import type { Service } from './service';

/** Where links in messages lead. */
export function linkOrigin({ publicUrl, host, port }: Config): string {
  return publicUrl ?? httpOrigin(isEveryAddress(host) ? hostname() : host, port);
}

export function startAlerts(config: Config, database: Database, service: Service): void {
  const { logger } = service;
  const { alerts: routes, teams } = config;
  const names = config.clusters.map(({ name }) => name);
  const clusterNames = names.length > 0 ? names : null;
  const publicUrl = linkOrigin(config);
  if (routes.length > 0 && !config.publicUrl) {
    logger.warn('publicUrl is not set, so links in alerts may not open', { linksTo: publicUrl });
  }
  for (const { name: route, clusters } of clusterNames ? routes : []) {
    const unknown = clusters?.filter(
      (pattern) => !names.some((name) => matchesPattern(pattern, name)),
    );
    // Not an error, because collectors of different clusters may share their routes.
    if (unknown?.length)
      logger.warn('A route names clusters that are not configured', { route, unknown });
  }
  service.onStop(startAlerting({ database, routes, teams, clusterNames, publicUrl, logger }));
}
