import type { PartitionState } from '@/lib/model/admin-snapshot';
import { InputError } from '@/lib/model/input-error';
import { measured, sum } from '@/lib/model/statistics';
import type { BrokerForecast } from './broker-forecasts';
import { clientBytes, UNREAD, usageOf } from './broker-history';
import type { Moment } from './failover/busiest-moment';
import { RESOURCE_SPECS, RESOURCES, type Resource, type ResourceLimits } from './resources';

const USUAL_GROWTH_PERCENT = [0, 25, 50, 100];
export const MOST_GROWTH_PERCENT = 10_000;

/** Reads `40`, `+40%` or `12,5 %`. */
export function parseGrowthPercent(text: string): number {
  const [, number] = /^\s*\+?\s*(\d+(?:\.\d+|,\d\d?)?)\s*%?\s*$/.exec(text) ?? [];
  const percent = Number(number?.replace(',', '.'));
  if (percent <= MOST_GROWTH_PERCENT) return percent;
  throw new InputError(
    'invalid-growth',
    `${JSON.stringify(text.slice(0, 40))} is not a growth. Give a percentage from 0 to ${MOST_GROWTH_PERCENT}, such as 40.`,
  );
}

export interface Size {
  growthPercent: number;
  /** With every limit kept while one broker, or the largest rack, is down. */
  brokers: number;
  /** `copies` where the replication factor alone decides. */
  limitedBy: Resource | 'copies';
}

interface SizingFacts {
  peak: Moment;
  /** The brokers that carried load at the peak, whether it was measured or not. */
  serving: number[];
  forecasts: BrokerForecast[];
  limits: ResourceLimits;
  racks: Map<number, string | null>;
  partitions: PartitionState[];
}

/** How many brokers' worth of its limit the cluster uses of each resource. */
function brokersWorth({ peak, forecasts, limits }: SizingFacts) {
  return RESOURCES.flatMap((resource) => {
    const uses = RESOURCE_SPECS[resource].isStock
      ? forecasts.filter((each) => each.resource === resource).map(({ current }) => current)
      : measured([...peak.brokers.values()].map((read) => usageOf(resource, read)));
    const limit = limits[resource]?.limit;
    return limit && uses.length > 0 ? { resource, worth: sum(uses) / limit } : [];
  });
}

/**
 * Supposes brokers like today's, load spread evenly, and use in proportion to traffic. Empty where
 * part of the load is unknown, as the rest would seem to need fewer brokers.
 */
export function sizeForGrowth(facts: SizingFacts, askedPercent?: number): Size[] {
  const isMeasured = (id: number) => clientBytes(facts.peak.brokers.get(id) ?? UNREAD) !== null;
  if (!facts.serving.every(isMeasured)) return [];
  const worths = brokersWorth(facts);
  if (worths.every(({ resource }) => RESOURCE_SPECS[resource].isStock)) return [];
  const racks = new Set([...facts.racks.values()].filter(Boolean)).size;
  const withSpare = (needed: number) => needed + (racks > 1 ? Math.ceil(needed / (racks - 1)) : 1);
  const copies = facts.partitions.reduce(
    (most, { replicas }) => Math.max(most, replicas.length),
    1,
  );

  const percents = new Set([...USUAL_GROWTH_PERCENT, askedPercent ?? 0].sort((a, b) => a - b));
  return [...percents].map((growthPercent) =>
    worths
      .toSorted((a, b) => b.worth - a.worth)
      .reduce<Size>(
        (most, { resource, worth }) => {
          const needed = Math.ceil(worth * (resource === 'replicas' ? 1 : 1 + growthPercent / 100));
          // A lost broker's data stays where it is, so disks need no spare.
          const brokers = RESOURCE_SPECS[resource].isStock ? needed : withSpare(needed);
          return brokers > most.brokers ? { growthPercent, brokers, limitedBy: resource } : most;
        },
        { growthPercent, brokers: copies, limitedBy: 'copies' },
      ),
  );
}
