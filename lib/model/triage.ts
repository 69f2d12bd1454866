import type { Advice, BlindSpot, Evidence, FindingKind, Severity, Subject } from './finding';
import type { QuotaType } from './quota';
import type { Mark } from './samples';
import type { TimeRange } from './time-range';
import type { Words } from './words';

export const VERDICTS = ['throttled', 'slow', 'both', 'healthy', 'unknown'] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface TriageQuestion {
  client?: string;
  user?: string;
  topic?: string;
  group?: string;
}

/** How a finding stood at the end of a range. One that is `over` ended while it was out of sight. */
export type FindingState = 'holds' | 'ended' | 'over' | 'out-of-sight';

export interface ReportedSpell {
  since: number;
  /** Null if it held at the end of the range; else the last poll that saw it. */
  until: number | null;
  startSeen: boolean;
  endSeen: boolean;
}

/** A finding as of the end of a range, in words of the tense that fits. Its repeats are folded in. */
export interface ReportedFinding {
  id: string;
  key: string;
  kind: FindingKind;
  title: string;
  advisory: boolean;
  severity: Severity;
  subject: Subject;
  quotaType?: QuotaType;
  since: number;
  /** Null unless it had ended by the end of the range. */
  until: number | null;
  state: FindingState;
  ongoing: boolean;
  outOfSight: boolean;
  expected: boolean;
  /** Kafka does not show whether it concerns the one who asks. */
  possible: boolean;
  /** Its cause has been removed, so nobody has to act. */
  settled: boolean;
  /** Separate stretches within the range. */
  occurrences: number;
  incidentId: string | null;
  /** It is an outage, which is listed by itself as well as among the `effects` of its cause. */
  isEffect: boolean;
  /** How bad it is, in a few words. */
  figure: Words;
  /** The first step, in a line. */
  action: Words;
  /** One sentence. */
  sentence: Words;
  /** What no view may leave out, such as the edit that it began with. */
  notes: Words[];
  /** The sentence and the notes. */
  summary: Words;
  /** When it held, and which of that was not seen. */
  when: Words;
  spells: ReportedSpell[];
  /** The poll that the sentence and the evidence come from. */
  measuredAt: number;
  /** Null for a finding that was stored as sentences. */
  facts: unknown;
  delayMs: number | null;
  evidence: Evidence[];
  advice: Advice[];
  effects: Pick<
    ReportedFinding,
    'kind' | 'title' | 'ongoing' | 'figure' | 'summary' | 'evidence'
  >[];
}

export interface PassedCheck {
  kind: FindingKind;
  /** Set where it passed on these only. */
  brokers?: number[];
  summary: Words;
}

/** The one answer, of which the banner, the text for a team, alerts and the post-mortem are views. */
export interface Answer {
  verdict: Verdict;
  /** The verdict in two or three words, in its tense. */
  headline: string;
  /** The severity of a warning that stands beside a `healthy` verdict, such as a stuck consumer. */
  warning: Severity | null;
  /** The summary's first sentence, for a view that lists the findings and shows the `qualifiers`. */
  sentence: Words;
  /** The caveats, and why something cannot be told. */
  qualifiers: Words[];
  /** With every caveat. */
  summary: Words;
  /** What limits the answer, such as how little was measured. */
  caveats: Words[];
  /** The time in the range at which every essential check was made. */
  measuredSeconds: number;
  timeline: (TimeRange & { verdict: Verdict })[];
  changes: Mark[];
  /** What holds first, then what has ended, then advisories. */
  findings: ReportedFinding[];
  passed: PassedCheck[];
  blindSpots: BlindSpot[];
  /** The brokers that were judged; null for all. */
  brokers: number[] | null;
  /** For a name that was not seen: the nearest that were. */
  suggestions: TriageQuestion[];
  /** To paste to the client's team; null where no client, user or topic was named. */
  messageForTeam: Words | null;
}

/** The names that a question can hold. */
export const QUESTION_KINDS = ['client', 'user', 'topic', 'group'] as const;
export type QuestionKind = (typeof QUESTION_KINDS)[number];
