import { waitFor } from '@/e2e/lab/wait';
import type { Brakelight } from '@/e2e/process/support/brakelight';
import type { Sql } from '@/lib/store/sql';

export interface LogLine {
  time: string;
  level: string;
  message: string;
  cluster?: string;
}

/** Throws if a line is not JSON. */
export const logOf = ({ stdout }: Brakelight): LogLine[] =>
  stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

export const logged = (process: Brakelight, text: string): LogLine[] =>
  logOf(process).filter(({ message }) => message.includes(text));

export const untilLogged = (process: Brakelight, text: string): Promise<LogLine> =>
  waitFor(`the log line "${text}"`, () => logged(process, text)[0], { everyMs: 100 });

export async function pollTimes(sql: Sql, cluster = 'default'): Promise<number[]> {
  const rows = await sql.rows<{ at: number }>(
    'SELECT at FROM polls JOIN clusters ON id = cluster_id WHERE name = $1 ORDER BY at',
    [cluster],
  );
  return rows.map(({ at }) => at);
}

/** Waits until so many polls that are dated after `time` are stored. */
export const untilPolled = (sql: Sql, time: number, count = 1, cluster = 'default') =>
  waitFor(
    `${count} more polls of ${cluster}`,
    async () => (await pollTimes(sql, cluster)).filter((at) => at > time).length >= count,
    { everyMs: 100 },
  );

export const gapsOf = (times: number[]): number[] =>
  times.slice(1).map((time, index) => time - (times[index] ?? NaN));

export async function lastPollOf(server: Brakelight): Promise<number> {
  const { clusters } = await server.api<{ clusters: { lastPollAt: string }[] }>('/clusters');
  return Date.parse(clusters[0]?.lastPollAt ?? '');
}

export const untilServed = (server: Brakelight, time = Date.now()) =>
  waitFor('a newer poll', async () => (await lastPollOf(server)) > time);

export const pageOf = async (server: Brakelight, path = '/clusters/default'): Promise<string> =>
  (await fetch(server.url + path)).text();

/** A hash of each table's rows. */
export async function fingerprint(sql: Sql, except: string[] = []) {
  const tables = await sql.rows<{ name: string }>(
    `SELECT relname AS name FROM pg_class
     WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p') AND relname <> ALL($1)`,
    [except],
  );
  const hashes: Record<string, string | null | undefined> = {};
  for (const { name } of tables) {
    const [row] = await sql.rows<{ hash: string | null }>(
      `SELECT md5(string_agg(md5(t::text), '' ORDER BY md5(t::text))) AS hash FROM ${name} t`,
    );
    hashes[name] = row?.hash;
  }
  return hashes;
}
