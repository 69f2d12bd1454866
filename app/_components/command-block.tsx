import { CopyButton } from './copy-button';

const LONG_TEXT = 3000;

/** A browser would break a line at the hyphens of `--alter` or `kafka-1:9092`. Longer words must break. */
const withWholeWords = (command: string) =>
  command.split(/(?<!\S)(?=\S*-)(\S{1,32})(?!\S)/).map((part, index) =>
    index % 2 ? (
      <span key={index} className="whitespace-nowrap">
        {part}
      </span>
    ) : (
      part
    ),
  );

/** Text to copy: a command, a piece of config or, with `prose`, a message. */
export function CommandBlock({
  text,
  label,
  prose = false,
}: {
  text: string;
  label?: string;
  prose?: boolean;
}) {
  return (
    <figure className="bg-sunken text-ink min-w-0 rounded-md py-2 pr-2 pl-3 text-left">
      <span className="float-right -mt-1 -mr-1 ml-3 flex">
        <CopyButton />
      </span>
      {label && <p className="eyebrow leading-5">{label}</p>}
      <pre
        tabIndex={text.length > LONG_TEXT ? 0 : undefined}
        className={`min-h-5 leading-5 ${text.length > LONG_TEXT ? 'max-h-80 overflow-y-auto' : ''} wrap-anywhere whitespace-pre-wrap ${prose ? 'font-sans text-[13px]' : 'text-xs'}`}
      >
        {prose ? text : withWholeWords(text)}
      </pre>
    </figure>
  );
}
