import type { AdminSnapshot, SlowAdminSnapshot } from './admin-snapshot';
import type { PrometheusHealth } from './prometheus-health';
import type { NodeScrape } from './scrape';

/** What the sources returned in one poll: the collector's only input, live or replayed. */
export interface RawPoll {
  scheduledAt: number;
  intervalMs: number;
  /** Null without a bootstrap address, and while `adminPending`. */
  admin: AdminSnapshot | null;
  /** The admin calls are still under way; their result comes with a later poll. */
  adminPending?: boolean;
  /** Null on polls in which no round of the costly calls ended. */
  slowAdmin: SlowAdminSnapshot | null;
  /** How long before this poll that round's offsets were read. */
  slowAdminAgeMs?: number;
  scrapes: NodeScrape[];
  /** Nodes whose scrape is still under way; its result comes with a later poll. */
  pendingNodes: number[];
  /** Those of them that are controllers. */
  pendingControllers?: number[];
  /** On the live polls of a cluster that has a Prometheus, once that has answered or failed. */
  prometheus?: PrometheusHealth;
}

export interface Recording<Meta = unknown> {
  format: 1;
  meta: Meta;
  polls: RawPoll[];
}
