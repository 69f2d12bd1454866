import type { ClusterSettings } from '@/lib/model/cluster-settings';
import { loadConfig } from '../load-config';

interface ClusterFlags {
  name?: string;
  prometheus?: string;
  bootstrap?: string | string[];
  metrics?: string | string[];
  interval?: string;
}

const joined = (values: string | string[] = []) => [values].flat().join() || undefined;

/** The settings that these flags would give, with no environment and no file. */
export function clusterFromFlags({ bootstrap, metrics, ...flags }: ClusterFlags): ClusterSettings {
  const { clusters } = loadConfig(
    { ...flags, bootstrap: joined(bootstrap), metrics: joined(metrics) },
    {},
  );
  if (!clusters[0]) throw new Error('A cluster needs bootstrap, metrics or both.');
  return clusters[0];
}
