import { maxBy, union } from 'es-toolkit';
import { groupBy } from '@/lib/analysis/group-by';
import { loadClients, type ClientRow } from './clients';
import type { ClusterScope } from './scope';

/** `rows` are one client's, the longest throttled first. */
function wholeOf(rows: [ClientRow, ...ClientRow[]]) {
  const [worst] = rows;
  const { clientId, user, team, expected, grouped } = worst;
  const throttled = rows.filter((row) => row.throttled);
  // A delay that was not measured may have been there.
  const isKnown = throttled.length > 0 || rows.every((row) => row.peakThrottleMs !== null);
  const limited = rows.filter(({ quota }) => quota !== null);
  const tightest = throttled[0] ?? maxBy(limited, ({ peakShare }) => peakShare ?? -1);
  const rateOf = (type: 'produce' | 'fetch') =>
    rows.find(({ quotaType }) => quotaType === type)?.bytesPerSec ?? null;
  return {
    clientId,
    user,
    team,
    expected,
    grouped,
    throttled: isKnown ? throttled.length > 0 : null,
    throttledSeconds: isKnown ? worst.throttledSeconds : null,
    throttledBy: throttled.map(({ quotaType }) => quotaType),
    throttledOn: throttled
      .reduce<number[]>((ids, row) => union(ids, row.throttledOn), [])
      .sort((a, b) => a - b),
    peakThrottleMs: isKnown ? Math.max(...rows.map((row) => row.peakThrottleMs ?? 0)) : null,
    bytesInPerSec: rateOf('produce'),
    bytesOutPerSec: rateOf('fetch'),
    quotaType: tightest?.quotaType ?? null,
    quota: tightest?.quota ?? null,
    peakShare: tightest?.peakShare ?? null,
  };
}

export type WholeClient = ReturnType<typeof wholeOf>;

/** One row for each pair of user and client id, in the order of its worst type of quota. */
export const wholeClientsOf = (rows: ClientRow[]): WholeClient[] =>
  Array.from(
    groupBy(rows, ({ user, clientId, grouped }) =>
      JSON.stringify([user, clientId, grouped]),
    ).values(),
    wholeOf,
  );

export const loadWholeClients = async (scope: ClusterScope): Promise<WholeClient[]> =>
  wholeClientsOf(await loadClients(scope));
