import type { Metric } from './mbeans';
import type { ClientIdentity, QuotaType } from './quota';
import type { Words } from './words';

/** Each file in lib/causes adds its kind here, with the names of its thresholds. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface CauseThresholds {}

export type FindingKind = keyof CauseThresholds;

/** The verdict that a cause brings. A `warning` stands beside the verdict, and an `advisory` below it. */
export type Sway = 'slow' | 'throttled' | 'warning' | 'advisory';

export const SEVERITIES = ['info', 'warning', 'critical'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const worseSeverity = (a: Severity, b: Severity): Severity =>
  SEVERITIES.indexOf(a) >= SEVERITIES.indexOf(b) ? a : b;

export interface Subject {
  /** The one at fault. */
  broker?: number;
  clientId?: string;
  user?: string;
  topic?: string;
  partition?: number;
  /** The consumer group that it is about. */
  group?: string;
}

/** Kafka leaves an empty tag out, so a series with neither tag is the client with an empty id. */
export const subjectOfClient = ({ user, clientId }: ClientIdentity): Subject => ({
  ...(user && !clientId ? {} : { clientId: clientId ?? '' }),
  ...(user && { user }),
});

/** Ready to read, with its unit. */
export interface Evidence {
  label: Words;
  observed: Words;
  /** What it is held against, such as "under 30 %". */
  threshold?: Words;
  /** The MBean or request that it came from. */
  source?: string;
}

export interface Advice {
  text: Words;
  /** For the user to run; Brakelight never does. */
  command?: string;
  undo?: string;
  /** Set where those two are Terraform's configuration, and not for a shell. */
  language?: 'hcl';
}

export type Traffic = 'produce' | 'fetch';

/** Who feels it. */
export interface Reach {
  brokers: number[];
  /** Null for every topic on those brokers. */
  topics: string[] | null;
  /** Set where it hurts less than its kind of trouble can. */
  traffic?: Traffic[];
  /** Set where only these consumer groups feel it. A `subject.group` says the same of one. */
  groups?: string[];
  /** The client ids of the members of `subject.group`, or of the last that it had. */
  clients?: string[];
}

/** Empty for trouble that is not confined to some consumer groups. */
export const groupsOf = ({ subject, reach }: { subject: Subject; reach: Reach }): string[] =>
  reach.groups ?? (subject.group === undefined ? [] : [subject.group]);

/** The version of facts that are finished sentences, as the first release stored them. */
export const SENTENCES = 0;

export interface Sentences {
  summary: Words;
  pastSummary: Words;
  evidence: Evidence[];
  advice: Advice[];
}

/** What one poll saw of a finding. */
export interface Measurement {
  at: number;
  /** Only the schema of its cause may read them. */
  facts: unknown;
  version: number;
  /** A hash of the settings among the facts, such as a quota's limit. */
  settings: string;
  intensity: number;
  delayMs: number | null;
  /** The meters that some broker in its reach gave only as one-minute rates. */
  oneMinuteRates?: Metric[];
}

/** A time in which a finding held, in sight, with the same settings, reach and severity. */
export interface Spell {
  /** The first and the last poll that saw it. */
  since: number;
  until: number;
  /** How long the last poll speaks for it. */
  holdsUntil: number;
  /** The start of the unbroken run of spells with these settings and this subject. */
  runSince: number;
  /** Whether the poll before that run would have seen it. */
  startSeen: boolean;
  /** Null while it is open. Another spell follows one that `changed`. */
  end: 'changed' | 'cleared' | 'unseen' | null;
  severity: Severity;
  subject: Subject;
  reach: Reach;
  /** The config marks its client or topics as expected. */
  expected: boolean;
  worst: Measurement;
  last: Measurement;
}

export interface FindingLinks {
  /** The finding that explains this one. */
  causeId: string | null;
  incidentId: string | null;
}

/** One trouble, from the first poll that saw it until it is seen to be over. */
export interface Finding extends FindingLinks {
  id: string;
  kind: FindingKind;
  /** The same for as long as it is the same trouble, and when it comes back. */
  key: string;
  quotaType?: QuotaType;
  /** The worst so far. An answer about a range takes it, and the next three, from the spells. */
  severity: Severity;
  subject: Subject;
  /** Where it was last seen, and wherever it has been out of sight since it was seen there. */
  reach: Reach;
  expected: boolean;
  since: number;
  /** Set where it is known not to have been there yet on the poll of this time. */
  beganAfter?: number;
  /** How long before their polls another program made the scrapes that show it. */
  lagMs?: number;
  /** The same for its end. An average shows trouble that may have ended well before the scrape. */
  endLagMs?: number;
  lastHeldAt: number;
  /** Null while it lasts, and while it is out of sight. */
  until: number | null;
  /** The first poll that found it gone. Null also if its cluster stopped being watched. */
  overBy: number | null;
  /** It has ended, and was in sight when it did. */
  endSeen: boolean;
  /** The last poll of it that was read afterwards, from Prometheus. Only later ones can alert. */
  backfilledUntil?: number;
  /** Each change of its links, so that a later one leaves earlier answers alone. */
  linked: (FindingLinks & { at: number })[];
  /** Oldest first, and only those at hand: of the range that was read, or that a poll changed. */
  spells: Spell[];
}

export interface Incident {
  id: string;
  key: string;
  kind: FindingKind;
  /** The worst that it reached. */
  severity: Severity;
  subject: Subject;
  /** Of its root cause: the latest while that holds, and then the worst. */
  lead: Measurement;
  worst: Measurement;
  /** How long the last poll speaks for its root cause. */
  holdsUntil: number;
  openedAt: number;
  lastHeldAt: number;
  /** Of the time between those two, how much was out of sight. */
  unseenMs: number;
  /** False where it was out of sight when it ended, or is now. */
  endSeen: boolean;
  /** All its findings have ended. It closes after a quiet minute. */
  isOver?: boolean;
  closedAt: number | null;
  /** It was closed because its cluster is no longer watched. */
  unwatched?: true;
}

/** An incident in words, as of the time at which it is read. */
export interface ToldIncident extends Incident {
  title: string;
  sways: Sway;
  summary: Words;
  /** The first step, while its cause holds. */
  action: Words | null;
  /** It is open, and what keeps it so cannot be seen. */
  outOfSight: boolean;
  /** From its start to when it last held, without the time out of sight. */
  heldMs: number;
}

export type CheckKind =
  FindingKind | 'controller-quorum' | 'client-side' | 'coverage' | 'one-minute-rates';

export interface BlindSpot {
  kind: CheckKind;
  summary: Words;
  /** Empty for the whole cluster. */
  brokers: number[];
  /** Set where it hides only these consumer groups. `summary` does not name them: not everyone may be told. */
  groups?: string[];
  /** While it lasts, the verdict cannot be `healthy`. */
  essential: boolean;
  /** Set where a configured source gave nothing. */
  silent?: 'exporter' | 'kafka';
}

export interface CheckMade {
  kind: FindingKind;
  /** Empty for the whole cluster. */
  brokers: number[];
}

/** Trouble that a sparse poll showed or hinted at. It held, if at all, at some time in that poll's readings. */
export interface Sign {
  kind: FindingKind;
  brokers: number[];
  /** The time that those readings cover, counted from the poll. */
  fromMs: number;
  toMs: number;
}

/** A run of polls that could make the same checks. */
export interface Coverage {
  since: number;
  until: number;
  intervalMs: number;
  made: CheckMade[];
  blindSpots: BlindSpot[];
  /** The cluster has no quota and no quota plugin. */
  throttlingRuledOut: boolean;
  /** The admin API was not asked, as for a backfilled time. */
  metricsOnly?: true;
  /** Another program made the scrapes, each up to an interval before its poll. */
  isRelayed?: true;
  signs?: Sign[];
}

/** What one poll's diagnosis created or changed. Each record replaces its stored version. */
export interface Judgement {
  findings: Finding[];
  /** Those that are kept, so that an answer about part of a spell has figures from that part. */
  measurements: { findingId: string; measurement: Measurement }[];
  incidents: Incident[];
  /** Identified by `since`. */
  coverage: Coverage;
  /** The causes that threw, for the log. */
  failures: { kind: FindingKind; error: unknown }[];
}
