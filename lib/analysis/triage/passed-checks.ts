import type { BlindSpot, CheckMade, Finding, FindingKind } from '@/lib/model/finding';
import type { PassedCheck } from '@/lib/model/triage';
import { formatBrokers } from '@/lib/model/units';
import type { Scope } from './scope';

const FINE: Partial<Record<FindingKind, string>> = {
  'client-throttled': 'No client is throttled',
  'handler-saturated': 'Request handlers have time to spare',
  'network-threads-saturated': 'Network threads have time to spare',
  'link-saturated': 'Network links have room',
  'slow-storage': 'Writes do not wait for the disk',
  'gc-pressure': 'Garbage collection takes little time',
  'slow-replication': 'Writes do not wait long for followers',
  'request-errors': 'Hardly any requests fail',
  'latency-unexplained': 'Produce latency is as usual',
  'broker-down': 'Every broker is in the cluster',
  'partition-offline': 'Every partition has a leader',
  'under-min-isr': 'No partition is under min ISR',
  'under-replicated': 'Every replica is in sync',
  'isr-flapping': 'No replica keeps leaving the ISR',
};

/** Findings beside which a check's sentence would be untrue, though its own rule found nothing. */
const BELIED_BY: Partial<Record<FindingKind, FindingKind[]>> = {
  'under-replicated': ['isr-flapping', 'under-min-isr', 'partition-offline'],
  'under-min-isr': ['partition-offline'],
};

interface Checked {
  made: CheckMade[];
  blindSpots: BlindSpot[];
  /** All in the range, whether or not they concern the scope. */
  findings: Finding[];
  scope: Scope;
  ruledOut: boolean;
}

function throttlingCheck({ findings, scope, ruledOut, blindSpots }: Checked): string | null {
  const throttled = findings.some(
    (finding) => finding.kind === 'client-throttled' && scope.relationTo(finding) !== 'other',
  );
  if (throttled) return null;
  if (ruledOut) return 'Throttling is ruled out: the cluster has no quota and no quota plugin.';
  if (blindSpots.some(({ essential }) => essential)) return null;
  return scope.name ? `No quota is slowing ${scope.name}.` : `${FINE['client-throttled']}.`;
}

function summaryOf({ kind, brokers }: CheckMade, checked: Checked): string | null {
  if (kind === 'client-throttled') return throttlingCheck(checked);
  const found = checked.findings.filter(
    (finding) => finding.kind === kind || BELIED_BY[kind]?.includes(finding.kind),
  );
  if (brokers.length === 0) return found.length === 0 ? `${FINE[kind]}.` : null;
  // Latency is not judged where a cause was found, so its silence there proves nothing.
  const troubles =
    kind === 'latency-unexplained'
      ? checked.findings.filter(
          (finding) => finding.kind in FINE && finding.kind !== 'client-throttled',
        )
      : found;
  const fine = brokers
    .filter((id) => checked.scope.brokers?.includes(id) ?? true)
    .filter(
      (id) => !troubles.some((one) => one.reach.brokers.includes(id) || one.subject.broker === id),
    );
  if (fine.length === 0) return null;
  const everywhere =
    fine.length === brokers.length &&
    !checked.blindSpots.some(
      (spot) => spot.kind === kind || (spot.kind === 'coverage' && spot.brokers.length > 0),
    );
  return everywhere ? `${FINE[kind]}.` : `${FINE[kind]} on ${formatBrokers(fine)}.`;
}

export const passedChecks = (checked: Checked): PassedCheck[] =>
  Object.keys(FINE).flatMap((kind) => {
    const check = checked.made.find((one) => one.kind === kind);
    const summary = check && summaryOf(check, checked);
    return summary ? [{ kind: check.kind, summary }] : [];
  });
