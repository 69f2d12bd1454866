import type { Config } from '@/lib/config/load-config';
import { InputError } from '@/lib/model/input-error';

export function requirePostgres(command: string, config: Config): void {
  if (config.databaseUrl) return;
  throw new InputError(
    'usage',
    `${command} shares a PostgreSQL server with the other half. Set DATABASE_URL, or run both halves with brakelight serve.`,
  );
}

export function requireCluster(command: string, config: Config): void {
  if (config.clusters.length > 0) return;
  throw new InputError(
    'usage',
    `${command} needs a cluster. Give --prometheus, --bootstrap or --metrics, or --config.`,
  );
}
