import { FINDING_KINDS } from '@/lib/causes/causes';
import { SEVERITIES } from '@/lib/model/finding';
import type { Answer, ReportedFinding } from '@/lib/model/triage';
import type { Entry } from './reported-findings';

/** What a finding whose delay was not measured counts for. */
const ASSUMED_DELAY_MS = { info: 0, warning: 100, critical: 1000 };

/** The lower, the more harm. Each line decides only between those that are equal in all above it. */
const ranksOf = (entry: Entry) => [
  Number(entry.advisory),
  Number(!entry.first),
  Number(!entry.ongoing),
  Number(entry.expected),
  entry.standing,
  Number(entry.possible),
  Number(!entry.outage),
  -(entry.delayMs ?? ASSUMED_DELAY_MS[entry.severity]),
  -SEVERITIES.indexOf(entry.severity),
  FINDING_KINDS.indexOf(entry.kind),
];

/**
 * The one order of findings. What holds comes before what has ended, and what makes the verdict
 * before warnings. Then refused requests come before delayed ones, and long delays before short
 * ones. A cause counts with the harm of its effects.
 */
export function byHarm(a: Entry, b: Entry): number {
  const other = ranksOf(b);
  const difference = ranksOf(a).map((rank, index) => rank - (other[index] ?? 0));
  return (
    difference.find(Boolean) ??
    ((a.ongoing ? a.since - b.since : b.lastSeenAt - a.lastSeenAt) || (a.key < b.key ? -1 : 1))
  );
}

/** One for each root cause, the most harmful first. */
export const rootCauses = ({ findings }: Pick<Answer, 'findings'>): ReportedFinding[] =>
  findings.filter(({ advisory, isEffect }) => !advisory && !isEffect);
