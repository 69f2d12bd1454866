import type { Logger } from '@/lib/model/logger';
import type { Sql } from './sql';

/** Asks whether the database answers and is migrated, and logs when that changes. */
export function createReadiness(sql: Sql, logger: Logger): () => Promise<boolean> {
  let wasReady = true;
  let asking: Promise<boolean> | undefined;

  async function ask(): Promise<boolean> {
    try {
      await sql.run('SELECT FROM clusters LIMIT 0');
      if (!wasReady) logger.info('The database answers again.');
      return (wasReady = true);
    } catch (error) {
      if (wasReady) logger.error('The database is not answering.', { error });
      return (wasReady = false);
    }
  }
  return () => (asking ??= ask().finally(() => (asking = undefined)));
}
