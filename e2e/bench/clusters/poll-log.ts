import { setTimeout as sleep } from 'node:timers/promises';
import { INTERVAL_MS } from '../fleet/shape';
import type { Sql } from '@/lib/store/sql';

const LOOK_EVERY_MS = 200;

export interface StoredPoll {
  cluster: string;
  dueAt: number;
  storedAt: number;
}

/** Notes when each cluster's polls appear in the database, until `isDone` says so. */
export async function logPolls(
  sql: Sql,
  isDone: (polls: StoredPoll[]) => boolean,
): Promise<StoredPoll[]> {
  const latest = new Map<string, number>();
  const polls: StoredPoll[] = [];
  while (!isDone(polls)) {
    const rows = await sql.rows<{ name: string; at: number }>(
      'SELECT name, last_poll_at AS at FROM clusters WHERE last_poll_at IS NOT NULL',
      [],
      'latest-polls',
    );
    for (const { name, at } of rows) {
      if (at > (latest.get(name) ?? at))
        polls.push({ cluster: name, dueAt: at, storedAt: Date.now() });
      latest.set(name, at);
    }
    await sleep(LOOK_EVERY_MS);
  }
  return polls;
}

/** Until just before a poll is due, when the last one is over. */
export const betweenPolls = (): Promise<void> =>
  sleep(INTERVAL_MS - ((Date.now() + INTERVAL_MS / 10) % INTERVAL_MS));
