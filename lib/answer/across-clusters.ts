import { SEVERITIES } from '@/lib/model/finding';
import type { TimeRange } from '@/lib/model/time-range';
import type { Answer, Verdict } from '@/lib/model/triage';
import { formatNames } from '@/lib/model/units';
import { verdictOf } from './verdict-timeline';

export interface ClusterAnswer extends Answer, TimeRange {
  cluster: string;
  /** Why its "cannot tell" is no part of the overall verdict. */
  aside: 'name-not-seen' | 'retired' | null;
}

export const WORST_FIRST: Verdict[] = ['both', 'slow', 'throttled', 'unknown', 'healthy'];

/** For a cluster whose history could not be read. */
export const noAnswer = (range: TimeRange, problem: string): Answer => ({
  verdict: 'unknown',
  headline: 'Cannot tell',
  warning: null,
  sentence: 'Cannot tell.',
  qualifiers: [problem],
  summary: `Cannot tell. ${problem}`,
  caveats: [problem],
  measuredSeconds: 0,
  timeline: [{ ...range, verdict: 'unknown' }],
  changes: [],
  findings: [],
  passed: [],
  blindSpots: [{ kind: 'coverage', summary: problem, brokers: [], essential: true }],
  brokers: null,
  suggestions: [],
  messageForTeam: null,
});

/** Trouble at the range's end, then lost sight, then trouble that has ended, then the rest. */
export function moreUrgentFirst(a: Answer, b: Answer): number {
  const ranksOf = ({ verdict, timeline, findings }: Answer) => [
    WORST_FIRST.indexOf(timeline.at(-1)?.verdict ?? verdict),
    WORST_FIRST.indexOf(verdict),
    -Math.max(
      -1,
      ...findings
        .filter(({ ongoing, advisory, expected }) => ongoing && !advisory && !expected)
        .map(({ severity }) => SEVERITIES.indexOf(severity)),
    ),
  ];
  const others = ranksOf(b);
  return (
    ranksOf(a)
      .map((rank, index) => rank - (others[index] ?? 0))
      .find((difference) => difference !== 0) ?? 0
  );
}

const clusterNames = (some: readonly { cluster: string }[]): string =>
  formatNames(some.map(({ cluster }) => cluster));

const LABELS: Record<Verdict, string> = {
  both: 'slow and throttled in',
  slow: 'slow in',
  throttled: 'throttled in',
  unknown: 'cannot tell for',
  healthy: 'healthy in',
};

/** Healthy only if every cluster that counts is. `name` is what was asked about, if anything. */
export function overallAnswer(
  answers: readonly ClusterAnswer[],
  name: string | null,
  isTeam = false,
): { verdict: Verdict; summary: string } {
  const counted = answers.filter(({ aside }) => !aside);
  const has = (...verdicts: Verdict[]) => counted.some(({ verdict }) => verdicts.includes(verdict));
  const byVerdict = WORST_FIRST.flatMap((verdict) => {
    const some = counted.filter((answer) => answer.verdict === verdict);
    return some.length > 0 ? `${LABELS[verdict]} ${clusterNames(some)}` : [];
  });
  const elsewhere = answers.filter(({ aside }) => aside === 'name-not-seen');
  const retired = answers.filter(({ aside }) => aside === 'retired');
  const sentences = [
    `${name ? `For ${name} in` : 'In'} this range: ${byVerdict.join('; ') || 'cannot tell'}.`,
    answers.length === 0 ? 'No cluster was watched.' : [],
    elsewhere.length > 0
      ? `${isTeam ? 'Nothing of the team’s was' : 'That name was not'} seen in ${clusterNames(elsewhere)}.`
      : [],
    retired.length > 0 ? `No longer watched: ${clusterNames(retired)}.` : [],
  ];
  return {
    verdict: verdictOf(
      has('slow', 'both'),
      has('throttled', 'both'),
      has('unknown') || counted.length === 0,
    ),
    summary: sentences.flat().join(' '),
  };
}
