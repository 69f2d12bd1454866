import type { AlertKind } from './alert-route';
import type { Advice, Evidence, Severity, Subject } from './finding';
import type { Verdict } from './triage';
import type { InPlainText } from './words';

export interface AlertFinding {
  kind: AlertKind | 'trial';
  severity: Severity;
  subject: Subject;
  since: number;
  until: number | null;
  summary: string;
  /** When an incident held, and which of that was not seen. */
  when?: string;
  evidence: InPlainText<Evidence>[];
  advice: InPlainText<Advice>[];
}

interface Addressed {
  cluster: string;
  /** With the cluster, the same for an alert and its resolution and for no other message. */
  key: string;
  /** The page to link to, below the public URL. */
  path: string;
}

/** What an alert is filed under, by a service that tells alerts apart by their labels. */
export type AlertLabels = Pick<AlertFinding, 'kind' | 'severity'> & { team?: string };

export interface AlertMessage extends Addressed {
  step: 'firing' | 'resolved';
  /** A resolution that is no recovery: the cluster was retired. */
  unwatched?: true;
  /** The route was told of it as a warning first, and again when it became critical. */
  rose?: true;
  /** The team that owns what it is about. */
  team?: string;
  /** The teams within whose view it was worded. */
  forTeams?: string[];
  /** What the route has been told it as, where an earlier message may differ from this one. */
  toldAs?: AlertLabels[];
  /** Set where it is one incident that has gone out of sight. */
  unseenIncidentId?: string;
  /** The poll that it speaks of. */
  at: number;
  verdict: Verdict;
  verdictSummary: string;
  finding: AlertFinding;
  /** What else belongs to the incident, a sentence each. */
  effects: string[];
}

export interface ReviewMessage extends Addressed {
  step: 'review';
  summary: string;
  actions: string[];
  markdown: string;
}

/** Incidents that were over long before they could be reported. It has no resolution. */
export interface SummaryMessage extends Addressed {
  step: 'summary';
  summary: string;
  /** The resolution that each would have had. */
  incidents: AlertMessage[];
}

/** What waits in the database. Each service's own form is made from it when it is sent. */
export type Message = AlertMessage | ReviewMessage | SummaryMessage;

/** What tells the messages of one key apart. They sort in the order in which they are sent. */
export const stageOf = (message: Message): Message['step'] | 'raised' =>
  message.step === 'firing' && message.rose ? 'raised' : message.step;

export const toldAsOf = ({
  toldAs,
  finding: { kind, severity },
  team,
}: AlertMessage): AlertLabels[] => toldAs ?? [{ kind, severity, team }];

export const summaryOf = (message: Message): string =>
  'finding' in message ? message.finding.summary : message.summary;

export interface DeliveryRecord {
  route: string;
  message: Message;
  state: 'waiting' | 'sent' | 'failed';
  queuedAt: number;
  /** While it waits, the next try; afterwards, when it was sent or given up. */
  dueAt: number;
  attempts: number;
  /** What went wrong at the last try. */
  problem: string | null;
}
