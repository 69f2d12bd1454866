import type { Words } from '@/lib/model/words';
import type { Dialect, Doubt, MappedBy, NodeRole } from './scrape';

export interface SetupFix {
  text: string;
  /** Exporter rules, an ACL command, a flag or config, ready to paste. */
  snippet?: string;
}

export interface SourceReport {
  name: Words;
  address: string;
  reached: boolean;
  /** What answered, or why nothing did. */
  detail: string;
  node?: {
    id: number;
    role: NodeRole;
    dialect: Dialect | null;
    scrapeMs: number;
    bytes: number | null;
  };
  fixes: SetupFix[];
}

export interface FeatureReport {
  name: string;
  /**
   * `optional` is an extra that is switched off, and does not fail `brakelight doctor`.
   * `unchecked` depends on a source that has not answered.
   */
  status: 'works' | 'missing' | 'optional' | 'unchecked';
  detail: Words;
  fixes: SetupFix[];
}

/** The series that hold one MBean attribute, and how they were traced to it. */
export interface MappingReport {
  mbean: string;
  attribute: string;
  series: string[];
  /** How many further names are left out. */
  moreSeries: number;
  /** Null where they are not read; `doubt` then says why. */
  by: MappedBy | null;
  doubt: Doubt['reason'] | null;
  /** It is a one-minute rate. */
  lags: boolean;
  nodes: number[];
}

export interface SetupReport {
  at: number;
  kafkaVersion: string | null;
  sources: SourceReport[];
  features: FeatureReport[];
  /** A report that an earlier release stored has none. */
  mappings?: MappingReport[];
}

/** The feature that says why there are no clients, or how many there are. */
export const CLIENTS_FEATURE = 'Clients by name';

export const PROMETHEUS_SOURCE = 'Prometheus';
export const NO_ANSWER_YET = 'No answer yet.';
