import { makesSlow, type FindingKind } from '@/lib/model/finding';
import type { Triage } from '@/lib/model/triage';

/** The verdict covers the whole range, so its headline says in which tense it holds. */
export function headline({ verdict, findings }: Pick<Triage, 'verdict' | 'findings'>): string {
  const holds = (test: (kind: FindingKind) => boolean) =>
    findings.some((one) => one.ongoing && [one, ...one.effects].some(({ kind }) => test(kind)));
  const [slow, throttled] = [holds(makesSlow), holds((kind) => kind === 'client-throttled')];
  switch (verdict) {
    case 'healthy':
      return 'Healthy';
    case 'unknown':
      return 'Cannot tell';
    case 'slow':
      return slow ? 'Slow' : 'Was slow';
    case 'throttled':
      return throttled ? 'Throttled' : 'Was throttled';
    case 'both':
      if (slow) return throttled ? 'Slow and throttled' : 'Slow, and was throttled';
      return throttled ? 'Throttled, and was slow' : 'Was slow and throttled';
  }
}
