import { CAUSES, isAdvisory, isThrottling } from '@/lib/causes/causes';
import type { BlindSpot, CheckMade, FindingKind } from '@/lib/model/finding';
import type { PassedCheck } from '@/lib/model/triage';
import type { Tense, Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { inTense, IS, say, verb } from '@/lib/text/words';
import type { InRange } from './in-range';
import type { Scope } from './scope';

interface Checked {
  made: CheckMade[];
  blindSpots: BlindSpot[];
  /** All in the range, whether or not they concern the scope. */
  all: InRange[];
  /** What sparse readings only hinted at. */
  suspected: FindingKind[];
  /** Throttling that does, or may. */
  throttled: boolean;
  scope: Scope;
  ruledOut: boolean;
}

function throttlingCheck(
  { throttled, scope, ruledOut, blindSpots }: Checked,
  fine: Words,
): Words | null {
  if (throttled) return null;
  if (ruledOut)
    return say`Throttling ${IS} ruled out: the cluster ${verb('has', 'had')} no quota and no quota plugin.`;
  const hides = ({ essential, kind, brokers }: BlindSpot) =>
    essential || (kind === 'client-throttled' && brokers.length > 0);
  if (blindSpots.some(hides)) return null;
  return scope.name && !scope.unseen ? say`No quota ${IS} slowing ${scope.name}.` : say`${fine}.`;
}

function summaryOf(
  { kind, brokers }: CheckMade,
  checked: Checked,
): Omit<PassedCheck, 'kind'> | null {
  const { passed, symptom } = CAUSES[kind];
  if (!passed) return null;
  if (checked.suspected.some((one) => one === kind || passed.beliedBy.includes(one))) return null;
  if (kind === 'client-throttled') {
    const summary = throttlingCheck(checked, passed.words);
    return summary ? { summary } : null;
  }
  // A symptom is not judged where a cause was found, so its silence there proves nothing.
  const found = checked.all.filter(({ finding }) =>
    symptom
      ? !isAdvisory(finding.kind) && !isThrottling(finding.kind)
      : finding.kind === kind || passed.beliedBy.includes(finding.kind),
  );
  if (brokers.length === 0) return found.length === 0 ? { summary: say`${passed.words}.` } : null;
  const troubled = new Set(
    found.flatMap(({ spells }) =>
      spells.flatMap(({ reach, subject }) => [...reach.brokers, subject.broker]),
    ),
  );
  const fine = brokers.filter(
    (id) => (checked.scope.brokers?.includes(id) ?? true) && !troubled.has(id),
  );
  if (fine.length === 0) return null;
  const everywhere =
    fine.length === brokers.length &&
    !checked.blindSpots.some(
      (spot) => spot.kind === kind || (spot.kind === 'coverage' && spot.brokers.length > 0),
    );
  return everywhere
    ? { summary: say`${passed.words}.` }
    : { summary: say`${passed.words} on ${named.brokers(fine)}.`, brokers: fine };
}

/** Throttling first, and then the causes of slowness before the warnings. */
const place = ({ kind }: CheckMade) => ['throttled', 'slow', 'warning'].indexOf(CAUSES[kind].sways);

export const passedChecks = (checked: Checked, tense: Tense): PassedCheck[] =>
  checked.made
    .toSorted((a, b) => place(a) - place(b))
    .flatMap((check) => {
      const one = summaryOf(check, checked);
      return one ? [{ ...one, kind: check.kind, summary: inTense(one.summary, tense) }] : [];
    });
