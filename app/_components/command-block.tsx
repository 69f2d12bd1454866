import { CopyButton } from './copy-button';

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
    <figure className="bg-sunken text-ink flex min-w-0 items-start gap-3 rounded-md py-1.5 pr-1.5 pl-3 text-left">
      <div className="min-w-0 flex-1 py-0.5">
        {label && <p className="eyebrow">{label}</p>}
        <pre
          className={`leading-5 wrap-anywhere whitespace-pre-wrap ${prose ? 'font-sans text-[13px]' : 'text-xs'}`}
        >
          {text}
        </pre>
      </div>
      <CopyButton />
    </figure>
  );
}
