import type {
  Advice,
  Evidence,
  FindingKind,
  Severity,
  Subject,
  ToldIncident,
} from '@/lib/model/finding';
import { SEVERITIES } from '@/lib/model/finding';
import type { ClientSeries } from '@/lib/model/quota';
import { ownerOf, type Team } from '@/lib/model/teams';
import type { TimeRange } from '@/lib/model/time-range';
import type { Words } from '@/lib/model/words';
import type { BrokerForecast } from './broker-forecasts';
import type { BrokerPeaks } from './broker-peaks';
import type { Moment } from './failover/busiest-moment';
import type { Loss } from './failover/failover';
import type { fastestGrowing } from './fastest-growing';
import type { HeatMap } from './heat-map';
import type { PressedClient } from './quota-pressure';
import type { Resource } from './resources';
import type { Need, Size } from './sizing';
import type { UnderReplication } from './under-replication';

export const ACTION_KINDS = ['limit', 'failover', 'quota', 'replication', 'incidents'] as const;

/** One thing that an action is about, by which it is known again in another week. */
export type Concern =
  | {
      kind: 'limit';
      resource: Resource;
      broker: number;
      volume: string | null;
      isForecast: boolean;
    }
  /** Without a topic that would stop, it is about the load on the others. */
  | { kind: 'failover'; ofRack: boolean; topic: string | null }
  | { kind: 'quota'; client: ClientSeries }
  | { kind: 'replication' }
  | { kind: 'incidents'; cause: FindingKind; broker: number | undefined };

/** Of one volume. */
export interface DiskShare {
  bytes: number | null;
  growthBytes: number | null;
  writtenBytesPerDay: number | null;
}

/** Both lists have the largest first. */
export interface DiskFillers {
  topics: (DiskShare & { topic: string; team: string | null })[];
  teams: (DiskShare & { team: string | null })[];
  /** The time in which `growthBytes` were gained. */
  growthMs: number | null;
}

/** As one week alone gives it. */
export interface FoundAction {
  kind: (typeof ACTION_KINDS)[number];
  severity: Severity;
  subject: Subject;
  summary: Words;
  evidence: Evidence[];
  advice: Advice[];
  /** The one that its summary leads with comes first. */
  concerns: [Concern, ...Concern[]];
  /** Null where it is the operators'. */
  team: string | null;
  filledBy?: DiskFillers;
}

/** Stands for the owner of an action that is no team's. */
export const OPERATORS = 'operators';

export const ACTION_STATUSES = ['new', 'still-open', 'done', 'unknown'] as const;
export type ActionStatus = (typeof ACTION_STATUSES)[number];

export interface Action extends FoundAction {
  /** Since last week. */
  status: ActionStatus;
  /** What shows that, or why it cannot be told. */
  statusNote: Words;
}

/** The team that owns all of these; null where there is none, or several. */
export function soleOwner(teams: readonly Team[], subjects: Subject[]): string | null {
  const [owner = null, ...others] = subjects.map((subject) => ownerOf.subject(teams, subject));
  return others.every((other) => other === owner) ? owner : null;
}

export const moreSevereFirst = (a: { severity: Severity }, b: { severity: Severity }): number =>
  SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity);

/** What was found, before it is judged and put into words. */
export interface ReviewFigures {
  cluster: string;
  /** The demo's history is simulated. */
  simulated: boolean;
  zone: string;
  week: TimeRange;
  /** The week's end or the last poll, whichever is earlier. Days left count from here. */
  asOf: number;
  /** Of the week, to the hour. */
  measuredMs: number;
  /** From the first measurement to `asOf`, of the five weeks that are read. */
  historyMs: number;
  /** How much of the history a backfill has yet to read. */
  unreadMs?: number;
  /** Where partitions lay at the peak is not known. */
  isPlacementAssumed?: boolean;
  brokers: BrokerPeaks[];
  /** At the end of the week. */
  liveBrokers: number;
  heatMaps: HeatMap[];
  forecasts: BrokerForecast[];
  /** The cluster's simultaneous peak, at which losses and sizes are worked out. */
  peak: Omit<Moment, 'brokers'> | null;
  losses: Loss[];
  sizes: Size[];
  /** The brokers needed in a quarter of a year, on present trends. */
  quarter: Need | null;
  clientsSeen: number;
  /** Those of them that had no throttle time measured. */
  clientsUnchecked: number;
  quotasKnown: boolean;
  pressedClients: PressedClient[];
  /** Null unless both weeks were mostly measured. */
  growing: ReturnType<typeof fastestGrowing> | null;
  incidents: ToldIncident[];
  replication: UnderReplication;
}

export const isEmpty = ({ measuredMs, losses, incidents, clientsSeen }: ReviewFigures): boolean =>
  measuredMs + losses.length + incidents.length + clientsSeen === 0;

export interface Review extends ReviewFigures {
  title: string;
  summary: Words;
  /** Most urgent first. */
  actions: Action[];
  /** Those of last week that are not among them, in last week's words. */
  earlierActions: Action[];
  /** There is a review of last week to compare with. */
  hasLastWeek: boolean;
  sinceLastWeek: string;
  /** What the review could not check, and why. */
  blindSpots: Words[];
}
