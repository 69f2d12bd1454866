import type { Config } from '@/lib/config/load-config';
import { startDemo } from '@/lib/demo/demo';
import { DEMO_TEAMS } from '@/lib/demo/demo-teams';
import type { Database } from '@/lib/store/database';
import { startCollecting } from '../collecting';
import { openConfiguredDatabase, openThrowAwayDatabase } from '../databases';
import { keepHeapTightWhileUnread } from '../heap';
import { RECORDINGS_DIR } from '../package-paths';
import { runService, type Service } from '../service';
import { reserveWebServer } from '../web-server';

async function replayDemo(
  { demoQuotaTool: quotaTool }: Config,
  service: Service,
): Promise<Database> {
  const { logger } = service;
  logger.info(
    'No cluster is configured, so this is the demo, in a throw-away database. To watch a cluster, add --prometheus URL, or --bootstrap HOST:PORT --metrics http://{host}:7071/metrics',
  );
  const database = await openThrowAwayDatabase(service);
  logger.info('Replaying the recording');
  const demo = await startDemo({ database, logger, recordingsDir: RECORDINGS_DIR, quotaTool });
  service.onStop(() => demo.stop());
  return database;
}

async function watchClusters(config: Config, service: Service): Promise<Database> {
  const database = await openConfiguredDatabase(config, service);
  startCollecting(config, database, service);
  return database;
}

export const serve = (config: Config): Promise<number> =>
  runService(config, async (service) => {
    const isDemo = config.clusters.length === 0;
    const teams = isDemo && config.teams.length === 0 ? DEMO_TEAMS : config.teams;
    const server = await reserveWebServer({ ...config, teams }, service);
    if (isDemo) return server.open(await replayDemo(config, service));
    const onRead = keepHeapTightWhileUnread();
    await server.open(await watchClusters(config, service), onRead);
  });
