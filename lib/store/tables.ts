/** Every table but `clusters`. Each is keyed first by `cluster_id`. */
export const CLUSTER_TABLES = [
  'cluster_documents',
  'polls',
  'node_states',
  'series',
  'series_lists',
  'frames',
  'pending_folds',
  'tier_horizons',
  'partitions',
  'partition_changes',
  'partition_sizes',
  'isr_events',
  'quota_changes',
  'configs',
  'config_changes',
  'marks',
  'coverage',
  'findings',
  'incidents',
] as const;
export type ClusterTable = (typeof CLUSTER_TABLES)[number];
