import type { Lease, Roster } from '@/lib/model/lease';

export interface Moves {
  /** Those that nobody holds, each with the epoch at which it was left. */
  take: Pick<Lease, 'cluster' | 'epoch'>[];
  /** One of its own, and who should have it. */
  give: { lease: Lease; to: string } | null;
}

/** What one collector should do, so that every cluster has a holder and the shares are even. */
export function nextMoves({ collectors, leases }: Roster, id: string): Moves {
  const heldBy = (holder: string) => leases.filter((lease) => lease.holder === holder);
  const held = heldBy(id);
  const wanted = collectors.find((collector) => collector.id === id)?.clusters ?? [];
  const take = wanted.flatMap((cluster) => {
    const lease = leases.find((each) => each.cluster === cluster);
    const isHeld = collectors.some((collector) => collector.id === lease?.holder);
    return isHeld ? [] : [{ cluster, epoch: lease?.epoch ?? 0 }];
  });

  // With a difference of one, the lease would go back and forth.
  const [give = null] = collectors
    .filter((other) => other.steady && heldBy(other.id).length <= held.length - 2)
    .sort((one, other) => heldBy(one.id).length - heldBy(other.id).length)
    .flatMap((other) =>
      held
        .filter(({ cluster }) => other.clusters.includes(cluster))
        .map((lease) => ({ lease, to: other.id })),
    );
  return { take, give };
}
