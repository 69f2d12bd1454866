import { minBy } from 'es-toolkit';
import type { Lease, Roster } from '@/lib/model/lease';

type FreeLease = Pick<Lease, 'cluster' | 'epoch'>;

export interface Moves {
  /** Its share of those that nobody holds, each with the epoch at which it was left. */
  take: FreeLease[];
  /** The rest of those, which it leaves to collectors that hold fewer. */
  leave: string[];
  /** Some of its own, and who should have them. */
  give: { leases: Lease[]; to: string } | null;
}

interface Situation {
  /** It holds a cluster that waits for a file, to say so, only while no other can collect it. */
  waiting?: string[];
  /** What it left to the others in its last round. It takes any of these that is still free. */
  left?: string[];
}

const heldBy = ({ leases }: Roster, id: string) => leases.filter(({ holder }) => holder === id);

/** Deals each free lease to the collector that holds fewest, and to this one in a tie. */
function dealFree(roster: Roster, id: string, free: FreeLease[], left: string[]) {
  const own = { count: heldBy(roster, id).length };
  const others = roster.collectors
    .filter((other) => other.id !== id && !other.silent)
    .map((other) => ({ clusters: other.clusters, count: heldBy(roster, other.id).length }));
  const moves: Omit<Moves, 'give'> = { take: [], leave: [] };
  for (const lease of free) {
    const able = others.filter(({ clusters }) => clusters.includes(lease.cluster));
    const rivals = left.includes(lease.cluster) ? [] : able;
    const taker = minBy([own, ...rivals], ({ count }) => count) ?? own;
    taker.count++;
    if (taker === own) moves.take.push(lease);
    else moves.leave.push(lease.cluster);
  }
  return moves;
}

function evenOut(roster: Roster, held: Lease[]): Moves['give'] {
  const [give = null] = roster.collectors
    .map((other) => ({ ...other, fewer: held.length - heldBy(roster, other.id).length }))
    // With a difference of one, a lease would go back and forth.
    .filter(({ steady, fewer }) => steady && fewer >= 2)
    .sort((one, other) => other.fewer - one.fewer)
    .map(({ id, clusters, fewer }) => ({
      to: id,
      // No more, as every other collector may be giving to the same one.
      leases: held
        .filter(({ cluster }) => clusters.includes(cluster))
        .slice(0, Math.max(1, Math.floor(fewer / roster.collectors.length))),
    }))
    .filter(({ leases }) => leases.length > 0);
  return give;
}

/** What one collector should do, so that every cluster has a holder and the shares are even. */
export function nextMoves(
  roster: Roster,
  id: string,
  { waiting = [], left = [] }: Situation = {},
): Moves {
  const { collectors, leases } = roster;
  const held = heldBy(roster, id);
  const wanted = collectors.find((collector) => collector.id === id)?.clusters ?? [];
  const ableTo = (cluster: string) => collectors.find(({ clusters }) => clusters.includes(cluster));
  const free = [...wanted, ...waiting.filter((cluster) => !ableTo(cluster))].flatMap((cluster) => {
    const lease = leases.find((each) => each.cluster === cluster);
    const isHeld = collectors.some((collector) => collector.id === lease?.holder);
    return isHeld ? [] : [{ cluster, epoch: lease?.epoch ?? 0 }];
  });
  const dealt = dealFree(roster, id, free, left);

  for (const lease of held) {
    const other = waiting.includes(lease.cluster) && ableTo(lease.cluster);
    if (other) return { ...dealt, give: { leases: [lease], to: other.id } };
  }
  // The shares are not known until every lease has a holder.
  return { ...dealt, give: free.length > 0 ? null : evenOut(roster, held) };
}
