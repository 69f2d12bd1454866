import type { DiagnosisSettings } from '@/lib/model/cluster-settings';
import { formatByteRate, formatNumber, formatShare } from '@/lib/model/units';

export const RESOURCES = [
  'disk',
  'handlers',
  'network-threads',
  'cpu',
  'bytes-in',
  'bytes-out',
  'replicas',
] as const;
export type Resource = (typeof RESOURCES)[number];

interface ResourceSpec {
  title: string;
  /** As a singular noun inside a sentence. */
  noun: string;
  unit: 'share' | 'bytesPerSec' | 'count';
  /** It accumulates, and stays where it is when leadership moves. */
  isStock: boolean;
}

const spec = (
  title: string,
  noun: string,
  unit: ResourceSpec['unit'],
  isStock = false,
): ResourceSpec => ({ title, noun, unit, isStock });

/** What a broker can run out of. Bytes include replication, which shares the link. */
export const RESOURCE_SPECS: Record<Resource, ResourceSpec> = {
  disk: spec('Disk', 'disk use', 'share', true),
  handlers: spec('Request handlers', 'handler use', 'share'),
  'network-threads': spec('Network threads', 'network thread use', 'share'),
  cpu: spec('CPU', 'CPU use', 'share'),
  'bytes-in': spec('Bytes in', 'inbound traffic', 'bytesPerSec'),
  'bytes-out': spec('Bytes out', 'outbound traffic', 'bytesPerSec'),
  replicas: spec('Replicas', 'replica count', 'count', true),
};

export const UNIT_TEXT = {
  share: formatShare,
  bytesPerSec: formatByteRate,
  count: (count: number) => formatNumber(Math.round(count)),
};

export const formatUse = (resource: Resource, value: number): string =>
  UNIT_TEXT[RESOURCE_SPECS[resource].unit](value);

export interface Limit {
  /** What to plan for. */
  limit: number;
  /** What cannot be exceeded. */
  ceiling: number;
}

/** Null for the link, while its speed is not configured. */
export type ResourceLimits = Record<Resource, Limit | null>;

export function resourceLimits({ thresholds, linkBytesPerSec }: DiagnosisSettings): ResourceLimits {
  const share = (limit: number) => ({ limit, ceiling: 1 });
  const link =
    linkBytesPerSec === null
      ? null
      : { limit: thresholds.linkShare * linkBytesPerSec, ceiling: linkBytesPerSec };
  return {
    disk: share(thresholds.capacityDiskShare),
    handlers: share(1 - thresholds.handlerIdle),
    'network-threads': share(1 - thresholds.networkIdle),
    cpu: share(thresholds.capacityCpuShare),
    'bytes-in': link,
    'bytes-out': link,
    replicas: { limit: thresholds.capacityReplicas, ceiling: Infinity },
  };
}
