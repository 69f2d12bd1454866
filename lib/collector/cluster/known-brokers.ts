import { isDeepStrictEqual } from 'node:util';
import type { BrokerAddress, PartitionState } from '@/lib/model/admin-snapshot';
import type { KnownBroker } from '@/lib/model/observation';

export function replicaHolders(partitions: PartitionState[]): Set<number> {
  const holders = new Set<number>();
  for (const { replicas } of partitions) for (const id of replicas) holders.add(id);
  return holders;
}

/**
 * The live brokers, and those that are away but hold replicas; one that was never seen has no
 * address. Returns `known` itself when nothing changed.
 */
export function nextBrokers(
  at: number,
  known: KnownBroker[],
  live: BrokerAddress[],
  holders: Set<number>,
): KnownBroker[] {
  const brokers: KnownBroker[] = live.map((broker) => ({ ...broker, awaySince: null }));
  for (const id of holders) {
    if (live.some((broker) => broker.id === id)) continue;
    const past = known.find((broker) => broker.id === id);
    brokers.push({ id, host: '', port: 0, rack: null, ...past, awaySince: past?.awaySince ?? at });
  }
  brokers.sort((a, b) => a.id - b.id);
  return isDeepStrictEqual(brokers, known) ? known : brokers;
}
