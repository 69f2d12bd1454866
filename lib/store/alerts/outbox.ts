import { storedRange } from '../queries/stored-range';
import type { Sql } from '../sql';
import { claim, readyRoutes, settle } from './claims';
import { alertFacts, latestCoverage, realClusters } from './facts';
import { queue, wasQueued } from './queue';
import { standingAlerts } from './standing';
import { tidy } from './tidy';

/** What the alert loop reads and writes. */
export type Outbox = ReturnType<typeof createOutbox>;

export const createOutbox = (sql: Sql) => ({
  realClusters: realClusters.bind(null, sql),
  latestCoverage: latestCoverage.bind(null, sql),
  facts: alertFacts.bind(null, sql),
  storedRange: storedRange.bind(null, sql),
  queue: queue.bind(null, sql),
  wasQueued: wasQueued.bind(null, sql),
  readyRoutes: readyRoutes.bind(null, sql),
  claim: claim.bind(null, sql),
  settle: settle.bind(null, sql),
  standingAlerts: standingAlerts.bind(null, sql),
  tidy: tidy.bind(null, sql),
});
