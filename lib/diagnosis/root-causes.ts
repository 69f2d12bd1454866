import type { Trouble } from '@/lib/causes/cause';
import { CAUSES, FINDING_KINDS, makesSlow } from '@/lib/causes/causes';
import { onOtherBrokers, overlapping, sameBroker } from '@/lib/causes/shared/links';
import { beganWellBefore, wasOverBefore } from '@/lib/causes/timing';
import type { Finding } from '@/lib/model/finding';

/** An effect never begins well before its cause, nor ends before it. */
export function explains(cause: Trouble, effect: Trouble, intervalMs: number): boolean {
  const { explains: effects, symptom } = CAUSES[cause.kind];
  if (beganWellBefore(cause, effect, intervalMs) || wasOverBefore(cause, effect, intervalMs))
    return false;
  if (CAUSES[effect.kind].symptom)
    return !symptom && makesSlow(cause.kind) && overlapping(cause, effect);
  return effects[effect.kind]?.(cause, effect) ?? false;
}

const byKind = (a: Trouble, b: Trouble) =>
  FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind);

/** Maps each trouble that another explains to the root of its chain. */
export function rootCauses<T extends Trouble>(troubles: T[], intervalMs: number): Map<T, T> {
  const candidates = troubles
    .filter(({ kind }) => makesSlow(kind) || Object.keys(CAUSES[kind].explains).length > 0)
    .sort(byKind);
  function causeOf(effect: T) {
    const causes = candidates.filter((cause) => explains(cause, effect, intervalMs));
    // A follower's own trouble comes before its leader's, which may still be the root of both.
    return causes.find((cause) => sameBroker(cause, effect)) ?? causes[0];
  }
  const roots = new Map<T, T>();
  for (const effect of troubles) {
    for (let cause = causeOf(effect); cause; cause = causeOf(cause)) roots.set(effect, cause);
    const root = roots.get(effect);
    if (root && wasOverBefore(root, effect, intervalMs)) roots.delete(effect);
  }
  return roots;
}

/** The effects that were put down to their leader, and have since spread to other leaders. */
export function outgrownEffects(open: Finding[], roots: Map<Finding, Finding>): Finding[] {
  return open.filter((effect) => {
    const cause =
      effect.causeId && !roots.has(effect) && open.find(({ id }) => id === effect.causeId);
    return cause && onOtherBrokers(cause, effect);
  });
}
