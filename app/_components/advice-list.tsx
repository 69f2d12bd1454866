import type { Advice } from '@/lib/model/finding';
import { formatCount } from '@/lib/model/units';
import { CommandBlock } from './command-block';
import { Fold } from './fold';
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

/** Its first point and its first command. The rest waits behind a click. */
export function FirstAdvice({ advice }: { advice: Advice[] }) {
  const command = advice.findIndex((point) => point.command);
  const first = advice.filter((_, index) => index === 0 || index === command);
  const rest = advice.filter((point) => !first.includes(point));
  if (rest.length === 0) return <AdviceList advice={advice} />;
  return (
    <>
      <AdviceList advice={first} />
      <Fold plain title={formatCount(rest.length, 'more point')}>
        <AdviceList advice={rest} start={first.length + 1} />
      </Fold>
    </>
  );
}
