import type { AdminSnapshot, SlowAdminSnapshot } from '@/lib/model/admin-snapshot';
import type { ClusterSettings } from '@/lib/model/cluster-settings';
import type { ExporterRules } from '@/lib/model/exporter-rules';
import type { Indexed } from '@/lib/model/readings';
import type { NodeScrape } from '@/lib/model/scrape';

export type AnsweredScrape = Indexed & Pick<NodeScrape, 'nodeId' | 'role' | 'durationMs'>;

/** What the checks look at. */
export interface Evidence {
  settings: ClusterSettings;
  /** The rule file that the user gave. */
  rules: ExporterRules | null;
  admin: AdminSnapshot | null;
  slow: SlowAdminSnapshot | null;
  /** The metrics pages that were read, of brokers and controllers. */
  nodes: AnsweredScrape[];
  /** Those of the brokers. */
  brokers: AnsweredScrape[];
}
