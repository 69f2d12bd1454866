import type { DiagnosisSettings } from '@/lib/model/cluster-settings';
import type { BlindSpot, CheckMade, Condition, FindingKind } from '@/lib/model/finding';
import type { Observation } from '@/lib/model/observation';
import type { IsrEvent } from '@/lib/model/samples';
import type { BrokerView } from '../diagnosis/broker-history';
import type { ReplicationHealth } from '../diagnosis/replication-health';

export type { BrokerView };

export interface RuleContext extends Observation, DiagnosisSettings {
  /** Those that Kafka does not list as away. */
  brokers: BrokerView[];
  /** Null while the cluster's metadata cannot be read. */
  replication: ReplicationHealth | null;
  /** Within the flapping window, this poll's included. */
  recentIsrEvents: IsrEvent[];
  /** Whether a condition with this key is already a finding, for hysteresis. */
  isOpen: (key: string) => boolean;
}

export interface Sighting extends Condition {
  /** A finding that has ended keeps the evidence of its most intense poll, the latest of equals. */
  intensity?: number;
  /** Set where the subject and the reach do not tell. */
  expected?: boolean;
}

/** For trouble that only the brokers' counts show, with no broker to blame. */
export const countedKey = (kind: FindingKind): string => `${kind}:counted`;

export interface RuleResult {
  conditions: Sighting[];
  /** A finding can only end on a poll in which its check was made. */
  made: CheckMade[];
  blindSpots: BlindSpot[];
  /** Findings that can end all the same, such as those of a check that the config has switched off. */
  releases?: (finding: Condition) => boolean;
}

/**
 * Returns null on a poll that brings it nothing new, such as one without offsets; its last result
 * then stands. An advisory becomes a finding at first sight.
 */
export type Rule = (context: RuleContext) => RuleResult | null;

/** Makes a rule for one cluster, for the few that must remember something between polls. */
export type RuleFactory = () => Rule;

/** A check that could not be made, which leaves the verdict alone. */
export const cannotTell = (kind: FindingKind, summary: string): RuleResult => ({
  conditions: [],
  made: [],
  blindSpots: [{ kind, summary, brokers: [], essential: false }],
});

/** The same where the config rules the check out, so that its findings could otherwise never end. */
export const switchedOff = (kind: FindingKind, summary: string): RuleResult => ({
  ...cannotTell(kind, summary),
  releases: (finding) => finding.kind === kind,
});
