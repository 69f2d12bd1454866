import { pollsStored, refuseFailures, type Postgres } from './bed';
import { cpuMs } from './usage';

/** The target for the peak memory of a collector of the fleet, whatever it is doing. */
export const MOST_COLLECTOR_MB = 250;

/** One five-minute fold, and five rounds of the costly admin calls. */
export const POLLS_PER_FOLD = 30;

/** CPU time per poll, from the present until `polls` more are stored. */
export async function costPerPoll(collectorPid: number, postgres: Postgres, polls: number) {
  const first = await pollsStored(postgres, 0);
  const before = { collector: cpuMs(collectorPid), postgres: cpuMs(postgres.pid) };
  const stored = (await pollsStored(postgres, first + polls)) - first;
  const collectorMs = (cpuMs(collectorPid) - before.collector) / stored;
  const postgresMs = (cpuMs(postgres.pid) - before.postgres) / stored;
  await refuseFailures(postgres, first);
  return { collectorMs, postgresMs, totalMs: collectorMs + postgresMs };
}
