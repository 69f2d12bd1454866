import { setTimeout as sleep } from 'node:timers/promises';
import { median, sum } from 'es-toolkit';
import { waitFor } from '@/e2e/lab/wait';
import { INTERVAL_MS, times } from '../fleet/shape';
import { atMost, figureOf, noted, type Row } from '../support/rows';
import type { Reader } from './reader';

const READERS = 30;
/** As many as hold one round of the costly admin calls. */
const POLLS = 6;
/** The readers come just before a poll is due, so that they meet it. */
const LEAD_MS = 300;
const SPANS = ['15m', '1h', '6h', '1d'];

const nextPollAfter = async (reader: Reader, at: number) =>
  Number(
    await waitFor('a poll', () => reader.lastPollAt().then((next) => next > at && next), {
      everyMs: 50,
    }),
  );

/** In every other round, half of them open triage. All others open a view of their own. */
function requestsIn(round: number, views: string[]): string[] {
  const different = views.flatMap((_, index) =>
    SPANS.map((span, place) => `${views[(index + 7 * place) % views.length]}from=now-${span}`),
  );
  return times(READERS, (index) =>
    round % 2 === 1 && index % 2 === 1
      ? `${views[0]}from=now-15m`
      : (different[(round * READERS + index) % different.length] as string),
  );
}

/** Thirty people open a page at the same moment, again at each poll. */
export async function crowdRows(reader: Reader, longestWaitMs?: number): Promise<Row[]> {
  const views = await reader.pageViews();
  const rounds: Promise<number[]>[] = [];
  const [storedMs, missed]: [number[], number[]] = [[], []];
  let at = await nextPollAfter(reader, await reader.lastPollAt());
  for (let round = 0; round < POLLS; round++) {
    const dueAt = at + INTERVAL_MS;
    await sleep(Math.max(0, dueAt - LEAD_MS - Date.now()));
    rounds.push(Promise.all(requestsIn(round, views).map((request) => reader.time(request))));
    const [next] = await Promise.all([
      nextPollAfter(reader, at).finally(() => storedMs.push(Date.now() - dueAt)),
      rounds.at(-1),
    ]);
    missed.push(Math.round((next - dueAt) / INTERVAL_MS));
    at = next;
  }
  const waits = await Promise.all(rounds);
  const name = `${READERS} readers at once`;
  function waitRow(mix: string, parity: number) {
    const what = `${name}, ${mix}: longest wait`;
    const ms = Math.max(...waits.filter((_, round) => round % 2 === parity).flat());
    return longestWaitMs ? atMost(what, ms, longestWaitMs, 'ms') : noted(what, ms, 'ms');
  }
  return [
    waitRow('all different', 0),
    waitRow('half on one view', 1),
    atMost(`${name}: polls missed`, sum(missed), 0, ''),
    {
      what: `${name}: from due until a reader saw it stored, median poll and slowest`,
      figure: `${figureOf(median(storedMs), 'ms')}, ${figureOf(Math.max(...storedMs), 'ms')}`,
      target: { text: 'before the next is due', met: Math.max(...storedMs) < INTERVAL_MS },
    },
  ];
}
