import type { ReactNode } from 'react';
import { ToneIcon, TONES, type Tone } from './badge';

export function Notice({
  tone = 'info',
  title,
  children,
}: {
  tone?: Tone;
  title?: string;
  children?: ReactNode;
}) {
  const { fill, border } = TONES[tone];
  return (
    <div
      className={`flex gap-2.5 rounded-lg border px-3 py-1 sm:py-2 text-[13px] leading-5 ${fill} ${border}`}
    >
      <ToneIcon tone={tone} className="mt-0.5 size-4" />
      <div className="min-w-0 flex-1 wrap-anywhere">
        {title && <strong className="font-semibold">{title} </strong>}
        {children}
      </div>
    </div>
  );
}
