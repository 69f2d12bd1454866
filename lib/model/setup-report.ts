import type { Dialect, NodeRole } from './scrape';

export interface SetupFix {
  text: string;
  /** Exporter rules, an ACL command, a flag or config, ready to paste. */
  snippet?: string;
}

export interface SourceReport {
  name: string;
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
  /** `optional` is an extra that is switched off, and does not fail `brakelight doctor`. */
  status: 'works' | 'missing' | 'optional';
  detail: string;
  fixes: SetupFix[];
}

export interface SetupReport {
  at: number;
  kafkaVersion: string | null;
  sources: SourceReport[];
  features: FeatureReport[];
}
