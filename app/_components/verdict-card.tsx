import type { ReactNode } from 'react';
import type { Answer } from '@/lib/model/triage';
import { joined } from '@/lib/text/words';
import { ToneIcon, TONES } from './badge';
import { Prose } from './prose';
import { toneOf } from './verdict';

interface VerdictCardProps {
  answer: Pick<Answer, 'verdict' | 'warning' | 'headline' | 'sentence' | 'qualifiers'>;
  /** For whom, and when. */
  scope: ReactNode;
  children?: ReactNode;
}

export function VerdictCard({ answer, scope, children }: VerdictCardProps) {
  const tone = toneOf(answer);
  const { fill, border, text } = TONES[tone];
  return (
    <section
      aria-label="Verdict"
      data-verdict={answer.verdict}
      data-tone={tone}
      className={`grid grid-cols-1 gap-x-6 gap-y-1 rounded-lg border px-3 py-2.5 sm:px-4 sm:py-3 lg:grid-cols-[auto_1fr] ${fill} ${border}`}
    >
      <h1
        className={`flex items-center gap-2 text-lg font-semibold tracking-tight sm:text-2xl ${text}`}
      >
        <ToneIcon tone={tone} className="size-5 sm:size-6" />
        {answer.headline}
      </h1>
      <div className="col-span-full space-y-1 wrap-anywhere">
        <p className="leading-snug sm:text-base">
          <Prose>{answer.sentence}</Prose>
        </p>
        {answer.qualifiers.length > 0 && (
          <p className={`text-[13px] ${answer.verdict === 'unknown' ? '' : 'text-muted'}`}>
            <Prose>{joined(answer.qualifiers, ' ')}</Prose>
          </p>
        )}
        {children}
      </div>
      <p className="text-muted self-center text-xs wrap-anywhere lg:col-start-2 lg:row-start-1 lg:text-right">
        {scope}
      </p>
    </section>
  );
}
