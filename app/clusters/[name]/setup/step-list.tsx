import { isEqual } from 'es-toolkit';
import { CommandBlock } from '@/app/_components/command-block';
import { Prose } from '@/app/_components/prose';
import type { SetupStep } from '@/lib/model/setup-steps';
import { plainText } from '@/lib/text/plain-text';
import { list } from '@/lib/text/words';

const LONG_SNIPPET_LINES = 12;

function Snippet({ text }: { text: string }) {
  const lines = text.trimEnd().split('\n').length;
  if (lines <= LONG_SNIPPET_LINES) return <CommandBlock text={text} />;
  return (
    <details className="space-y-2">
      <summary className="text-accent text-[13px]">Show the {lines} lines to add</summary>
      <CommandBlock text={text} />
    </details>
  );
}

export function StepList({ steps }: { steps: SetupStep[] }) {
  return (
    <ol className="card divide-y">
      {steps.map(({ mends, why, text, snippet }, index) => (
        <li key={index} className="space-y-2 px-4 py-3 wrap-anywhere">
          {/* One gap may take several steps. */}
          <div hidden={isEqual(mends, steps[index - 1]?.mends)}>
            <h3 className="font-semibold">{plainText(list(mends))}</h3>
            <p className="text-muted text-[13px]">
              <Prose>{why}</Prose>
            </p>
          </div>
          <p>
            {text
              .split('`')
              .map((part, at) =>
                at % 2 ? <code key={at}>{part}</code> : <Prose key={at}>{part}</Prose>,
              )}
          </p>
          {snippet && <Snippet text={snippet} />}
        </li>
      ))}
    </ol>
  );
}
