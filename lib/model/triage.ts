import type { BlindSpot, Evidence, Finding, FindingKind } from './finding';

export type Verdict = 'throttled' | 'slow' | 'both' | 'healthy' | 'unknown';

export interface TriageQuestion {
  client?: string;
  user?: string;
  topic?: string;
}

interface Effect {
  kind: FindingKind;
  summary: string;
  evidence: Evidence[];
}

/** A finding as of the end of the range: its `summary` is in the tense that fits. */
export interface ReportedFinding extends Finding {
  ongoing: boolean;
  /** Separate stretches within the range, folded into this entry. */
  occurrences: number;
  effects: Effect[];
}

export interface PassedCheck {
  kind: FindingKind;
  summary: string;
}

export interface Triage {
  verdict: Verdict;
  summary: string;
  /** What holds first, then what has ended, then advisories. */
  findings: ReportedFinding[];
  passed: PassedCheck[];
  blindSpots: BlindSpot[];
  /** The brokers that were judged; null for all. */
  brokers: number[] | null;
  /** For a name that was never seen: the nearest that were. */
  suggestions: TriageQuestion[];
  /** Plain text to paste to the client's team; null where no client, user or topic was named. */
  messageForTeam: string | null;
}
