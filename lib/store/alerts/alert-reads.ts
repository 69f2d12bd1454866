import type { Sql } from '../sql';
import { deliveries, routeBacklogs } from './deliveries';
import { silences } from './silences';
import { sourceStates } from './source-states';

type InTurn = <Args extends unknown[], Result>(
  query: (sql: Sql, ...args: Args) => Promise<Result>,
) => (...args: Args) => Promise<Result>;

/** What pages, the API and /metrics need. */
export const alertReads = (sql: InTurn) => ({
  deliveries: sql(deliveries),
  routeBacklogs: sql(routeBacklogs),
  silences: sql(silences),
  sourceStates: sql(sourceStates),
});
