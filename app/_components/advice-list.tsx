import type { Advice } from '@/lib/model/finding';
import { CommandBlock } from './command-block';
import { Prose } from './prose';

export function AdviceList({ advice, start }: { advice: Advice[]; start?: number }) {
  return (
    <ol
      start={start}
      className="marker:text-muted list-decimal space-y-2 pl-5 text-[13px] leading-5"
    >
      {advice.map(({ text, command, undo }, index) => (
        <li key={index} className="space-y-1.5 wrap-anywhere">
          <p>
            <Prose>{text}</Prose>
          </p>
          {command && <CommandBlock text={command} />}
          {undo && (
            <details>
              <summary className="text-muted w-fit text-xs">To undo it</summary>
              <div className="mt-1.5">
                <CommandBlock text={undo} />
              </div>
            </details>
          )}
        </li>
      ))}
    </ol>
  );
}

const SHORT_ADVICE = 3;

/** Long advice shows its first point and its first command; the rest waits behind a click. */
export function FirstAdvice({ advice }: { advice: Advice[] }) {
  if (advice.length <= SHORT_ADVICE) return <AdviceList advice={advice} />;
  const second = Math.max(
    advice.findIndex(({ command }) => command),
    1,
  );
  const first = advice.filter((_, index) => index === 0 || index === second);
  const rest = advice.filter((point) => !first.includes(point));
  return (
    <>
      <AdviceList advice={first} />
      <details>
        <summary className="text-muted hover:text-ink mb-1.5 w-fit text-xs font-medium">
          {rest.length} more points
        </summary>
        <AdviceList advice={rest} start={first.length + 1} />
      </details>
    </>
  );
}
