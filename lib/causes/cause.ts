import type { z } from 'zod';
import type { QuotaSetup } from '@/lib/analysis/quotas/commands';
import type { ReplicationHealth } from '@/lib/analysis/isr/replication-health';
import type { Hold } from '@/lib/analysis/topics/lag-cause';
import type { BrokerSignal } from '@/lib/model/broker-signals';
import type { DiagnosisSettings } from '@/lib/model/cluster-settings';
import type {
  Advice,
  BlindSpot,
  CauseThresholds,
  Evidence,
  FindingKind,
  Reach,
  Severity,
  Subject,
  Sway,
  Traffic,
} from '@/lib/model/finding';
import type { Observation } from '@/lib/model/observation';
import type { DiagnosisMemory } from '@/lib/model/poll-batch';
import type { QuotaChange, QuotaType } from '@/lib/model/quota';
import type { IsrEvent, NodeSample } from '@/lib/model/samples';
import type { Threshold, Thresholds } from '@/lib/model/thresholds';
import type { TimeRange } from '@/lib/model/time-range';
import type { Words } from '@/lib/model/words';

export const BASELINE_SIGNALS = [
  'produceTotalMeanMs',
  'produceTotalP50Ms',
  'produceTotalP99Ms',
  'produceLocalMeanMs',
  'produceLocalP50Ms',
] as const;
export type BaselineSignal = (typeof BASELINE_SIGNALS)[number];

export interface BrokerView {
  id: number;
  /** Its signals are all null unless `status` is `read`. */
  now: NodeSample;
  /** Its last few readings, oldest first, ending with this poll's if it has one. Only the last has clients. */
  recent: NodeSample[];
  readAt: number | null;
  /** A reading from shortly before any trouble began on it, to measure growth against. */
  before: NodeSample | null;
  /** What its clients used then, by `clientSeriesKey`. `before` itself lists none. */
  usageBefore: () => Map<string, number> | undefined;
  hasUsual: (signal: BaselineSignal) => boolean;
  /** The median of its last readings without trouble; null with too few. */
  usual: (signal: BaselineSignal) => number | null;
  /** The last of its scrapes to finish failed. */
  silent: boolean;
  /** When it was last seen to restart or come back. */
  backAt: number | null;
  /** Since it started or came back; null if that is not known. */
  secondsUp: number | null;
  warmingUp: boolean;
  /** When a cause of slowness last reached it. */
  causeSeenAt: number | null;
}

/** One poll, with what is remembered of those before it. */
export interface Poll extends Observation, DiagnosisSettings {
  /** Those that Kafka does not list as away. */
  brokers: BrokerView[];
  /** Null while the cluster's metadata cannot be read. */
  replication: ReplicationHealth | null;
  /** Within the flapping window, this poll's included. */
  recentIsrEvents: IsrEvent[];
  /** The poll before it came on time, so what changed has only just changed. */
  followsOn: boolean;
  /** What the causes listed before this one have found to keep groups from reading. */
  holds: Hold[];
}

/** What a cause has found and not yet let go of, by the `key` of its condition. */
export interface OpenFindings<Facts = unknown> {
  has(key?: string): boolean;
  factsOf(key?: string): Facts | null;
}

/** What a judge sees in one poll. */
export interface Condition<Facts> {
  /** Tells one trouble of this kind from another, such as by its broker. */
  key?: string;
  severity: Severity;
  subject: Subject;
  quotaType?: QuotaType;
  reach: Reach;
  facts: Facts;
  /** What has ended is told by its most intense poll, the latest of equals. */
  intensity?: number;
  /** How long a request waits because of it. Findings are ranked by this. */
  delayMs?: number | null;
  /** Set where the subject and the reach do not tell. */
  expected?: boolean;
  /** Set where Kafka counts it only once it is over: how long it had lasted by then. */
  lastedMs?: number;
  beganAfter?: Trouble['beganAfter'];
  /** Overrules its cause's, where only some of its conditions are Kafka's own word. */
  confirmed?: Cause['confirmed'];
}

/** A condition or a finding, as far as it takes to tell whether it was checked or explains another. */
export interface Trouble {
  kind: FindingKind;
  /** The kind, and the condition's key. */
  key: string;
  subject: Subject;
  quotaType?: QuotaType;
  reach: Reach;
  since: number;
  /** Set where it is known not to have been there yet on the poll of this time. */
  beganAfter?: number;
  /** A condition has none, as it holds now. */
  lastHeldAt?: number;
}

export interface Judged<Facts> {
  conditions: Condition<Facts>[];
  /** The brokers that could be checked. A finding ends only on a poll that checked all that it reaches. */
  checked: number[] | 'cluster';
  blindSpots: Omit<BlindSpot, 'kind'>[];
  /** Overrules `checked` for one open finding, unless it gives undefined. */
  wasChecked?: (finding: Trouble) => boolean | undefined;
  /** The cluster is set up so that this cannot happen. */
  ruledOut?: boolean;
}

/** Gives null on a poll that brings it nothing new, such as one without offsets; its last result then stands. */
export type Judge<Facts> = (poll: Poll, open: OpenFindings<Facts>) => Judged<Facts> | null;

/** What followed the poll that the facts come from. */
export interface Sequel {
  measuredAt: number;
  /** The end of the range that was asked about. Only advice may speak of what came after it. */
  asOf: number;
  /** From the last poll on which it held to the first on which it did not, if it was seen to end. */
  end: TimeRange | null;
  /** Up to the present. */
  quotaEdits: QuotaChange[];
  quotaSetup?: QuotaSetup;
}

export interface Told {
  /** One sentence. Its verbs are put in a tense when it is read. */
  summary: Words;
  /** Further sentences that every view must carry. */
  notes?: Words[];
  evidence: Evidence[];
  advice: Advice[];
  /** Its cause had been removed by the end of the range, so nobody has to act. */
  settled?: boolean;
}

/** A finding in one row of a list, beside its title and subject. */
export interface Brief {
  /** The number that tells how bad it is. It has no verb, and so fits every tense. */
  figure: Words;
  /** The first step, where the facts allow a better one than the cause's own `action`. */
  action?: Words;
  /** The action is the same once the trouble has ended. */
  outlasts?: true;
}

/** How near a check that passed came to failing. */
export interface Margin {
  /** The first of these that a broker measured counts. An idle share is worst at its lowest. */
  signals: readonly BrokerSignal[];
  limit?: keyof Thresholds;
  words: (worst: string) => string;
}

export type Link = (cause: Trouble, effect: Trouble) => boolean;

export interface Cause<Facts = unknown, Kind extends FindingKind = FindingKind> {
  kind: Kind;
  title: string;
  sways: Sway;
  /** Whose requests suffer. Only those who send them are told that it is their cause. */
  hurts: readonly Traffic[];
  /** Requests are refused, not delayed: it ranks first, and is listed even inside its cause. */
  outage: boolean;
  /**
   * It becomes a finding at first sight, or after `confirmPolls`. What Kafka states outright is
   * `as-info` until then: it shows at first sight, but as `info` and in no incident.
   */
  confirmed: 'at-once' | 'as-info' | 'once-sustained';
  /** Its least severity after `confirmPolls`. */
  escalatesTo: Severity;
  /** Once it is above `info`. */
  opensIncident: boolean;
  /** Its incidents go only to the alert routes that name its kind. */
  alertsOnlyByName?: true;
  /** A route that names this other kind takes it too. */
  alertsAlsoAs?: FindingKind;
  /** What it can bring about. No chain of these leads back to its start. */
  explains: Partial<Record<FindingKind, Link>>;
  /** How long its effects may show before it does, beyond the polls that it takes to see anything. */
  showsLateByMs: number;
  /** However early they begin, they go on until it shows, as writes wait until a follower is evicted. */
  effectsLastUntilShown?: true;
  /** It is only a symptom, reported where no other cause of slowness explains it. */
  symptom?: true;
  /**
   * Its judge keeps nothing between polls, and goes by averages, which a long interval dilutes. One
   * slow request can lift a mean, but a share of the `time` shows by itself that the trouble lasted.
   */
  averages?: 'time' | 'requests';
  /** It cannot be checked from metrics alone. */
  needsAdmin?: true;
  thresholds: Record<CauseThresholds[Kind], Threshold>;
  /**
   * The broker signals that show it, the most telling first, and whether ISR changes do. `culprit` is
   * the usage to chart of a client that it blames: by default thread time, and then bytes.
   */
  charts: { signals: readonly BrokerSignal[]; isr: boolean; culprit?: readonly QuotaType[] };
  /** A stored format: raise the version when old facts no longer fit, and go on parsing those. */
  facts: { version: number; schema: z.ZodType<Facts> };
  /** Makes the judge of one cluster, which may remember earlier polls. */
  judge: (memory: DiagnosisMemory | null) => Judge<Facts>;
  /** The settings that it is told with. A change to them begins a new spell. */
  settings: (facts: Facts) => unknown;
  words: (facts: Facts, sequel: Sequel) => Told;
  /** The first step in a short line, true whatever the facts. The first release stored none. */
  action: string;
  brief: (facts: Facts, sequel: Sequel) => Brief;
  margin?: Margin;
  /** The groups that it keeps from reading. It becomes the `cause` of their lag. */
  holdsBack?: (facts: Facts) => Hold[];
  /** Where its facts list several groups: the same, for a client that is told only of its own. */
  withOnlyGroups?: (facts: Facts, isOwn: (group: string) => boolean) => Facts;
  /** How it reads when it was checked and not found, unless one of `beliedBy` was. */
  passed: { words: Words; beliedBy: readonly FindingKind[] } | null;
  /** For a client's team. `change` is null where the fix is not theirs. */
  forTeam: (quotaType?: QuotaType, facts?: unknown) => { seen: string; change: string | null };
}

export const defineCause = <Facts, Kind extends FindingKind>(cause: Cause<Facts, Kind>) =>
  // Facts reach `settings` from the cause's own judge, and `words` only through its own schema.
  cause as unknown as Cause<unknown, Kind>;

/** A check that could not be made, which leaves the verdict alone. */
export const cannotTell = (summary: Words): Judged<never> => ({
  conditions: [],
  checked: [],
  blindSpots: [{ summary, brokers: [], essential: false }],
});

/** The same where the config rules the check out, so that its findings could otherwise never end. */
export const switchedOff = (summary: Words): Judged<never> => ({
  ...cannotTell(summary),
  wasChecked: () => true,
});

/** What every cause that only advises has in common. */
export const ADVISORY = {
  sways: 'advisory',
  hurts: ['produce', 'fetch'],
  outage: false,
  confirmed: 'at-once',
  escalatesTo: 'info',
  opensIncident: false,
  explains: {},
  showsLateByMs: 0,
  charts: { signals: [], isr: false },
  passed: null,
  forTeam: () => ({ seen: '', change: null }),
} as const;

/** What most causes that stand beside the verdict have in common. */
export const WARNING = {
  sways: 'warning',
  hurts: ['produce', 'fetch'],
  outage: false,
  confirmed: 'once-sustained',
  escalatesTo: 'info',
  opensIncident: true,
  explains: {},
  showsLateByMs: 0,
  charts: { signals: [], isr: false },
  settings: () => null,
} as const;

/** The same for trouble of the consumer groups that `subject.group` or `reach.groups` names. */
export const GROUP_TROUBLE = { ...WARNING, hurts: ['fetch'] } as const;

/** What most causes of slowness have in common. */
export const SLOWNESS = {
  sways: 'slow',
  outage: false,
  confirmed: 'once-sustained',
  escalatesTo: 'info',
  opensIncident: true,
  showsLateByMs: 0,
  settings: () => null,
  forTeam: () => ({ seen: 'Requests took longer, and some may have timed out.', change: null }),
} as const;
