import type { BrokerSignal } from '@/lib/model/broker-signals';
import type { DiagnosisSettings } from '@/lib/model/cluster-settings';
import type { BlindSpot, CheckMade, Condition } from '@/lib/model/finding';
import type { Observation } from '@/lib/model/observation';
import type { IsrEvent, NodeSample } from '@/lib/model/samples';
import type { ReplicationHealth } from '../diagnosis/replication-health';

/** A broker that Kafka does not list as away. */
export interface BrokerView {
  id: number;
  /** Its signals are all null unless `status` is `read`. */
  now: NodeSample;
  /** Its last few readings, oldest first, ending with this poll's if it has one. */
  recent: NodeSample[];
  /** A reading from shortly before any trouble began on it, to measure growth against. */
  calm: NodeSample | null;
  /** The median of its last half hour without trouble; null with too little history. */
  usual: (signal: BrokerSignal) => number | null;
  warmingUp: boolean;
}

export interface RuleContext extends Observation, DiagnosisSettings {
  brokers: BrokerView[];
  replication: ReplicationHealth;
  /** Within the flapping window, this poll's included. */
  recentIsrEvents: IsrEvent[];
  /** Whether a condition with this key is already a finding, for hysteresis. */
  isOpen: (key: string) => boolean;
}

export interface RuleResult {
  conditions: Condition[];
  /** A finding can only end on a poll in which its check was made. */
  made: CheckMade[];
  blindSpots: BlindSpot[];
}

/**
 * Returns null on a poll that brings it nothing new, such as one without offsets; its last result
 * then stands. An advisory becomes a finding at first sight.
 */
export type Rule = (context: RuleContext) => RuleResult | null;

/** Makes a rule for one cluster, for the few that must remember something between polls. */
export type RuleFactory = () => Rule;
