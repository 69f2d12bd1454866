import type { BlindSpot, FindingKind } from '@/lib/model/finding';
import { formatBrokers } from '@/lib/model/units';
import { groupBy } from '../group-by';
import type { BrokerView, Rule, RuleContext, Sighting } from './rule';

/** Thresholds as they apply to one condition: looser once it is a finding. */
export interface Hysteresis {
  above(value: number | null, threshold: number): boolean;
  below(value: number | null, threshold: number): boolean;
}

export function hysteresisFor(key: string, { isOpen, thresholds }: RuleContext): Hysteresis {
  const slack = isOpen(key) ? thresholds.hysteresis : 0;
  return {
    above: (value, threshold) => value !== null && value >= threshold * (1 - slack),
    below: (value, threshold) => value !== null && value < threshold * (1 + slack),
  };
}

export const WARMING_UP = 'the figure is not meaningful so soon after a start';

export const whyMissing = ({ recent }: BrokerView, figure: string): string =>
  recent.length < 2 ? 'it takes two readings' : `the exporter does not show ${figure}`;

export interface BrokerCheck {
  kind: FindingKind;
  /** Completes "Cannot check …". */
  topic: string;
  /** The verdict cannot be `healthy` without it. */
  essential?: boolean;
  whyBlind(broker: BrokerView, context: RuleContext): string | null;
}

/** Splits the brokers that were read into those that can be judged, and blind spots for the rest. */
export function judgeable(check: BrokerCheck, context: RuleContext) {
  const { kind, topic, essential = false } = check;
  const read = context.brokers.filter(({ now }) => now.status === 'read');
  const byReason = groupBy(read, (broker) => check.whyBlind(broker, context));
  const brokers: BrokerView[] = byReason.get(null) ?? [];
  byReason.delete(null);
  const blindSpots = [...byReason].map(([reason, blind]): BlindSpot => {
    const ids = blind.map(({ id }) => id);
    const summary = `Cannot check ${topic} on ${formatBrokers(ids)}: ${reason}.`;
    return { kind, summary, brokers: ids, essential };
  });
  const made = brokers.length > 0 ? [{ kind, brokers: brokers.map(({ id }) => id) }] : [];
  return { brokers, blindSpots, made };
}

type BrokerTrouble = Omit<Sighting, 'kind' | 'key' | 'reach' | 'severity' | 'subject'> &
  Partial<Pick<Sighting, 'severity' | 'subject'>>;

/** A rule that judges each broker on its own. */
export function brokerRule(
  check: BrokerCheck,
  judge: (broker: BrokerView, context: RuleContext, is: Hysteresis) => BrokerTrouble | null,
): Rule {
  return (context) => {
    const { brokers, blindSpots, made } = judgeable(check, context);
    const conditions = brokers.flatMap((broker): Sighting[] => {
      const key = `${check.kind}:${broker.id}`;
      const trouble = judge(broker, context, hysteresisFor(key, context));
      if (!trouble) return [];
      const subject = { broker: broker.id, ...trouble.subject };
      const reach = { brokers: [broker.id], topics: null };
      return [{ severity: 'warning', ...trouble, kind: check.kind, key, subject, reach }];
    });
    return { conditions, made, blindSpots };
  };
}
