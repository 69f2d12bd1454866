import type { Sql } from '../sql';
import { deliveries, routeBacklogs } from './deliveries';
import { addSilence, endSilence, silences } from './silences';
import { sourceStates } from './source-states';

type InTurn = <Args extends unknown[], Result>(
  query: (sql: Sql, ...args: Args) => Promise<Result>,
) => (...args: Args) => Promise<Result>;

/** What pages, the API and /metrics need. Silences are the only thing here that people write. */
export const alertReads = (sql: InTurn) => ({
  deliveries: sql(deliveries),
  routeBacklogs: sql(routeBacklogs),
  silences: sql(silences),
  addSilence: sql(addSilence),
  endSilence: sql(endSilence),
  sourceStates: sql(sourceStates),
});
