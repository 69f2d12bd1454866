import { type ClusterSettings, DEFAULT_LIMITS } from '@/lib/model/cluster-settings';
import { DEFAULT_THRESHOLDS } from '@/lib/model/thresholds';
import { parseDurationMs } from '@/lib/model/time-range';
import { parseBootstrap, parseMetrics } from './forms/addresses';

interface ClusterFlags {
  name?: string;
  bootstrap?: string | string[];
  metrics?: string | string[];
  interval?: string;
}

/** The settings that these flags would give, with no environment and no file. */
export function clusterFromFlags(flags: ClusterFlags): ClusterSettings {
  const bootstrap = [flags.bootstrap ?? []].flat().flatMap(parseBootstrap);
  return {
    name: flags.name ?? 'default',
    kafka: bootstrap.length
      ? { bootstrap: bootstrap.map(({ address }) => address), tls: null, sasl: null }
      : null,
    metrics: [flags.metrics ?? []].flat().flatMap(parseMetrics),
    controllerMetrics: [],
    metricsAccess: { tls: null, basicAuth: null, bearerToken: null },
    intervalMs: parseDurationMs(flags.interval ?? '') ?? 10_000,
    intervalIsFixed: flags.interval !== undefined,
    limits: DEFAULT_LIMITS,
    diagnosis: {
      expected: { clients: [], topics: [] },
      linkBytesPerSec: null,
      thresholds: DEFAULT_THRESHOLDS,
    },
  };
}
