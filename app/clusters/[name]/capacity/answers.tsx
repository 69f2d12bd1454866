import { Answer } from '@/app/_components/answer';
import { whyNoForecast } from '@/lib/analysis/capacity/blind-spots';
import { survivalAnswer } from '@/lib/analysis/capacity/conclude';
import { quarterAnswer } from '@/lib/analysis/capacity/quarter-answer';
import type { Review } from '@/lib/analysis/capacity/review';

export const QUESTIONS = {
  quarter: 'Do we need more brokers this quarter?',
  survival: 'Can we lose a broker?',
};

const More = ({ id, children }: { id: string; children: string }) => (
  <a href={`#${id}`} className="link print:hidden">
    {children}
  </a>
);

function Quarter({ review }: { review: Review }) {
  const { needsMore, sentence } = quarterAnswer(review);
  if (needsMore === null) {
    return (
      <Answer question={QUESTIONS.quarter} tone="unknown" answer={sentence}>
        {whyNoForecast(review) ?? (
          <>
            Part of the load, or of its growth, was not measured.{' '}
            <More id="not-checked">See what was not checked</More>
          </>
        )}
      </Answer>
    );
  }
  return (
    <Answer
      question={QUESTIONS.quarter}
      tone={needsMore ? 'warning' : 'good'}
      answer={`${needsMore ? 'Yes' : 'No'}. ${sentence}`}
    >
      <More id="growth">Size it for another growth</More>
    </Answer>
  );
}

export function Answers({ review }: { review: Review }) {
  const { tone, sentence } = survivalAnswer(review);
  return (
    <>
      <Quarter review={review} />
      <Answer question={QUESTIONS.survival} tone={tone} answer={sentence}>
        {review.losses.length > 0 && <More id="loss">See each case</More>}
      </Answer>
    </>
  );
}
