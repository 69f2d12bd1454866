import { Answer } from '@/app/_components/answer';
import type { Tone } from '@/app/_components/badge';
import { survivalAnswer } from '@/lib/analysis/capacity/conclude';
import type { FleetReview } from '@/lib/analysis/capacity/fleet-review';
import { quarterAnswer } from '@/lib/analysis/capacity/quarter-answer';
import type { Review } from '@/lib/analysis/capacity/review';
import { formatNames } from '@/lib/model/units';
import { QUESTIONS } from '../clusters/[name]/capacity/answers';

interface FleetAnswerProps {
  fleet: FleetReview;
  question: string;
  toneOf: (review: Review) => Tone;
  /** What goes before the names of the clusters of each tone, the worst first. */
  leads: [Tone, string][];
}

function FleetAnswer({ fleet: { reviews, unread }, question, toneOf, leads }: FleetAnswerProps) {
  const [worst, ...rest] = leads.flatMap(([tone, lead]) => {
    const clusters = [
      ...reviews.filter((review) => toneOf(review) === tone),
      ...(tone === 'unknown' ? unread : []),
    ].map(({ cluster }) => cluster);
    return clusters.length > 0 ? { tone, text: `${lead} ${formatNames(clusters)}.` } : [];
  });
  return (
    worst && (
      <Answer question={question} tone={worst.tone} answer={worst.text}>
        {rest.map(({ text }) => text).join(' ')}
      </Answer>
    )
  );
}

function quarterTone(review: Review): Tone {
  const { needsMore } = quarterAnswer(review);
  return needsMore === null ? 'unknown' : needsMore ? 'warning' : 'good';
}

export const FleetAnswers = ({ fleet }: { fleet: FleetReview }) => (
  <>
    <FleetAnswer
      fleet={fleet}
      question={QUESTIONS.quarter}
      toneOf={quarterTone}
      leads={[
        ['warning', 'Yes, on present trends, in'],
        ['unknown', 'Cannot tell in'],
        ['good', 'No, on present trends, in'],
      ]}
    />
    <FleetAnswer
      fleet={fleet}
      question={QUESTIONS.survival}
      toneOf={(review) => survivalAnswer(review).tone}
      leads={[
        ['critical', 'Not every broker or rack, in'],
        ['warning', 'Yes, but without the safety margin, in'],
        ['unknown', 'Cannot tell in'],
        ['good', 'Yes, in'],
      ]}
    />
  </>
);
