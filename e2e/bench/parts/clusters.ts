import { setTimeout as sleep } from 'node:timers/promises';
import { median, sum, sumBy } from 'es-toolkit';
import { waitFor } from '@/e2e/lab/wait';
import type { Brakelight } from '@/e2e/process/support/brakelight';
import { DAY_MS, SECOND_MS } from '@/lib/model/time-range';
import type { Sql } from '@/lib/store/sql';
import { betweenPolls, logPolls } from '../clusters/poll-log';
import { INTERVAL_MS, times } from '../fleet/shape';
import { p95, timed } from '../history/requests';
import { atMost, figureOf, noted, type Part, type Row } from '../support/rows';
import { cpuMs, peakResidentMb, proportionalMb } from '../support/usage';

const SHAPE = { clusters: 100, brokers: 3 };
const COLLECTORS = 3;
/** Past the second round of the costly admin calls, which stores the last names. */
const WARM_UP_POLLS = 8;
/** One round of the costly admin calls. */
const POLLS = 6;
const PAGE_VIEWS = 3;
const LONGEST_TAKEOVER_MS = 60_000;

async function heldBy(sql: Sql, { pid }: Brakelight): Promise<string[]> {
  const rows = await sql.rows<{ cluster: string }>(
    'SELECT cluster FROM leases JOIN collectors ON id = holder WHERE name LIKE $1',
    [`%:${pid}`],
  );
  return rows.map(({ cluster }) => cluster);
}

async function msUntilEven(sql: Sql, collectors: Brakelight[]): Promise<number> {
  const startedAt = Date.now();
  const areEven = async () => {
    const shares = await Promise.all(collectors.map(async (c) => (await heldBy(sql, c)).length));
    return sum(shares) === SHAPE.clusters && Math.max(...shares) - Math.min(...shares) <= 1;
  };
  await waitFor('even shares', areEven, { everyMs: 250, timeoutMs: 180_000 });
  return Date.now() - startedAt;
}

async function databaseTotals(sql: Sql) {
  const [row] = await sql.rows<Record<'bytes' | 'walBytes' | 'connections' | 'failures', number>>(
    `SELECT pg_database_size(current_database()) AS bytes,
       (pg_current_wal_lsn() - '0/0')::bigint AS "walBytes",
       (SELECT count(*) - 1 FROM pg_stat_activity WHERE backend_type = 'client backend') AS connections,
       (SELECT count(failures) FROM polls) AS failures`,
  );
  if (!row) throw new Error('PostgreSQL gave no totals.');
  return row;
}

async function steadyRows(sql: Sql, postgresPid: number, collectors: Brakelight[]): Promise<Row[]> {
  const read = async () => ({
    ...(await databaseTotals(sql)),
    postgresMs: cpuMs(postgresPid),
    collectorsMs: sumBy(collectors, ({ pid }) => cpuMs(pid)),
  });
  await betweenPolls();
  const [before, from, spanMs] = [await read(), Date.now(), POLLS * INTERVAL_MS];
  const polls = await logPolls(sql, () => Date.now() - from >= spanMs);
  const after = await read();
  const perMs = (name: keyof typeof after) => (after[name] - before[name]) / spanMs;
  const delays = polls.map(({ dueAt, storedAt }) => (storedAt - dueAt) / SECOND_MS);
  const largestMb = Math.max(...collectors.map(({ pid }) => peakResidentMb(pid)));
  return [
    atMost('Polls missed', SHAPE.clusters * POLLS - polls.length, 0, ''),
    atMost('Polls in which a source failed', after.failures - before.failures, 0, ''),
    {
      what: 'From due to stored: median, p95, slowest',
      figure: [median(delays), p95(delays), Math.max(...delays)]
        .map((s) => figureOf(s, 's'))
        .join(', '),
    },
    noted('The collectors together: CPU', 100 * perMs('collectorsMs'), '% of a core'),
    noted('The largest collector: peak memory', largestMb, 'MB'),
    noted('PostgreSQL: CPU', 100 * perMs('postgresMs'), '% of a core'),
    noted('PostgreSQL: memory (PSS)', proportionalMb(postgresPid), 'MB'),
    noted('PostgreSQL: connections', after.connections, ''),
    noted('PostgreSQL: growth, before any expiry', (perMs('bytes') * DAY_MS) / 1e9, 'GB a day'),
    noted('PostgreSQL: WAL', (perMs('walBytes') * DAY_MS) / 1e9, 'GB a day'),
  ];
}

/** The first view loads the page's code, and each of the others follows a new poll. */
async function fleetPageRows(web: Brakelight, postgresPid: number): Promise<Row[]> {
  const views: { ms: number; cpuMs: number }[] = [];
  await timed(`${web.url}/clusters`);
  while (views.length < PAGE_VIEWS) {
    await betweenPolls();
    const before = cpuMs(web.pid) + cpuMs(postgresPid);
    const ms = await timed(`${web.url}/clusters`);
    views.push({ ms, cpuMs: cpuMs(web.pid) + cpuMs(postgresPid) - before });
  }
  return [
    atMost('The fleet page: median time', median(views.map(({ ms }) => ms)), 1000, 'ms'),
    noted('The fleet page: CPU, with PostgreSQL', median(views.map(({ cpuMs }) => cpuMs)), 'ms'),
  ];
}

async function takeoverRows(sql: Sql, [victim, ...survivors]: Brakelight[]): Promise<Row[]> {
  if (!victim) return [];
  const orphans = await heldBy(sql, victim);
  await betweenPolls();
  await victim.stop('SIGKILL');
  const killedAt = Date.now();
  const isOverdue = () => Date.now() - killedAt > LONGEST_TAKEOVER_MS;
  const [evenMs] = await Promise.all([
    msUntilEven(sql, survivors),
    logPolls(
      sql,
      (polls) =>
        isOverdue() || orphans.every((name) => polls.some(({ cluster }) => cluster === name)),
    ),
  ]);
  return [
    noted(`A collector is killed: until the others hold even shares`, evenMs / SECOND_MS, 's'),
    atMost(
      `Until each of its ${orphans.length} clusters has a new poll stored`,
      (Date.now() - killedAt) / SECOND_MS,
      20,
      's',
    ),
  ];
}

/** 100 clusters of 3 brokers on three leased collectors and one PostgreSQL, on the real clock. */
export const clusters: Part = async (bed) => {
  const { location, pid, database } = await bed.postgres();
  const sql = database.connection.writes;
  const { bootstraps, exporters } = await bed.fleet(SHAPE);
  const config = await bed.yamlFile({
    clusters: bootstraps.map((address, index) => ({
      name: `cluster-${index}`,
      bootstrap: [address],
      metrics: [`http://${exporters}/{id}/metrics`],
      interval: `${INTERVAL_MS / SECOND_MS}s`,
    })),
  });
  const start = () => bed.run(['collect', '--config', config], location, null);
  const collectors = await Promise.all(times(COLLECTORS, start));
  const evenMs = await msUntilEven(sql, collectors);
  await sleep(WARM_UP_POLLS * INTERVAL_MS);
  return [
    noted('From the start to even shares', evenMs / SECOND_MS, 's'),
    ...(await steadyRows(sql, pid, collectors)),
    ...(await fleetPageRows(await bed.run(['web'], location, null), pid)),
    ...(await takeoverRows(sql, collectors)),
  ];
};
