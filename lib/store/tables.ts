/** What belongs to running processes and their sessions. It is no history, and is not backed up. */
export const PROCESS_TABLES = [
  'collectors',
  'leases',
  'watch_lists',
  'session_keys',
  'ended_sessions',
  'credential_terms',
  'provider_sessions',
];

/** Every other table but `clusters`. Each is keyed first by `cluster_id`. */
export const CLUSTER_TABLES = [
  'cluster_documents',
  'polls',
  'node_states',
  'series',
  'series_lists',
  'frames',
  'pending_folds',
  'tier_horizons',
  'broker_changes',
  'partition_changes',
  'group_changes',
  'group_reads',
  'partition_sizes',
  'isr_events',
  'quota_changes',
  'configs',
  'marks',
  'coverage',
  'findings',
  'spells',
  'measurements',
  'incidents',
  'alerts',
  'deliveries',
  'silences',
  'notes',
] as const;
export type ClusterTable = (typeof CLUSTER_TABLES)[number];
