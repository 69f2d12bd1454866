import { groupBy } from '@/lib/analysis/group-by';
import type { Incident } from '@/lib/model/finding';
import type { IsrEvent } from '@/lib/model/samples';
import { ALL_SPELLS, findingsWhere } from '@/lib/store/queries/findings';
import type { SqlPool } from '@/lib/store/sql';
import { documentsOf, type DocumentRow } from '@/lib/store/stored-forms';
import { batch } from '@/lib/store/testing/batches';
import { writeClusterState, writeEvents } from '@/lib/store/writes/cluster-state';
import { writeJudgement } from '@/lib/store/writes/judgement';

const TIMES = [
  'at',
  'since',
  'until',
  'lastHeldAt',
  'openedAt',
  'closedAt',
  'holdsUntil',
  'runSince',
  'overBy',
];
const IDS = ['id', 'incidentId', 'causeId'];

const shifted = <T>(records: T[], byMs: number): T[] =>
  JSON.parse(JSON.stringify(records), (key, value) => {
    if (value === null) return value;
    if (TIMES.includes(key)) return value + byMs;
    return IDS.includes(key) ? `${value}-${byMs}` : value;
  });

/** Gives a function that stores the template's ISR events, findings and incidents again, later. */
export async function troubleCopier(pool: SqlPool, clusterId: number) {
  const read = async <T>(from: string) =>
    documentsOf<T>(await pool.rows<DocumentRow>(`SELECT document FROM ${from}`));
  const events = await read<IsrEvent>('isr_events');
  const findings = await findingsWhere(pool, clusterId, ALL_SPELLS, 'until IS NOT NULL');
  const incidents = await read<Incident>('incidents WHERE closed_at IS NOT NULL');
  if (events.length === 0) throw new Error('The collector saw no follower fall behind.');

  return (byMs: number) =>
    pool.transaction(async (sql) => {
      for (const [at, isrEvents] of groupBy(shifted(events, byMs), (event) => event.at)) {
        const changedPartitions = isrEvents.map(({ topic, partition, leader, replicas, isr }) => {
          return { topic, partition, leader, leaderEpoch: 0, replicas, isr };
        });
        const poll = batch(at, { isrEvents, changedPartitions });
        await writeClusterState(sql, clusterId, poll);
        await writeEvents(sql, clusterId, poll);
      }
      const { judgement } = batch(0, {
        findings: shifted(findings, byMs),
        incidents: shifted(incidents, byMs),
      });
      await writeJudgement(sql, clusterId, judgement);
    });
}

/** Trouble is copied newest first, which leaves each copy's last states open beside the later ones. */
export const endEarlierStates = (pool: SqlPool): Promise<number> =>
  pool.run(
    `UPDATE partition_changes state SET until = next
     FROM (SELECT ctid, lead(at) OVER (PARTITION BY topic, partition ORDER BY at) AS next
           FROM partition_changes) ordered
     WHERE state.ctid = ordered.ctid AND until IS DISTINCT FROM next`,
  );
