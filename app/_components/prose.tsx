import { Fragment, type ReactNode } from 'react';
import type { Named } from '@/app/_lib/links';
import { shortenWords } from '@/app/_lib/short-name';
import type { Part, Reference, Words } from '@/lib/model/words';
import { partText } from '@/lib/text/plain-text';
import { partsOf } from '@/lib/text/words';
import { LinkToName } from './link-scope';
import { Name } from './names';
import { Owner } from './owner';
import { Time } from './time';

type NameReference = Exclude<Reference, { kind: 'broker' }>;

const isName = (part?: Part): part is NameReference =>
  typeof part === 'object' && ['client', 'user', 'topic', 'group', 'partition'].includes(part.kind);

const namedBy = (reference: NameReference): Named =>
  reference.kind === 'partition' ? { kind: 'partition', name: partText(reference) } : reference;

function ReferenceLink({ reference }: { reference: Reference }) {
  const text = partText(reference);
  if (reference.kind === 'broker') {
    return (
      <LinkToName
        kind="broker"
        name={String(reference.id)}
        className="link-quiet whitespace-nowrap"
      >
        {text}
      </LinkToName>
    );
  }
  return (
    <LinkToName {...namedBy(reference)} className="link-quiet">
      {text.trim() ? <Name>{text}</Name> : text}
    </LinkToName>
  );
}

/** Words with each name in them a quiet link, and each time on the reader's clock. */
export function Prose({ children }: { children: Words }) {
  const parts = partsOf(children);
  const names = parts.map((part) => (isName(part) ? JSON.stringify(part) : null));
  /** A name's owner is told once. */
  function ownerAt(index: number) {
    const part = parts[index];
    const isFirst = isName(part) && names.indexOf(JSON.stringify(part)) === index;
    return isFirst && <Owner of={namedBy(part)} inSentence />;
  }
  const endsQuote = (part?: Part) => typeof part === 'string' && part.startsWith('”');

  return parts.map((part, index) => {
    if (typeof part === 'string') {
      const owner = endsQuote(part) && ownerAt(index - 1);
      if (!owner) return shortenWords(part);
      return (
        <Fragment key={index}>
          ”{owner}
          {shortenWords(part.slice(1))}
        </Fragment>
      );
    }
    if (part.kind === 'time') return <Time key={index} at={part.at} />;
    if (part.kind === 'quantity' || part.kind === 'verb') return partText(part);
    return (
      <Fragment key={index}>
        <ReferenceLink reference={part} />
        {!endsQuote(parts[index + 1]) && ownerAt(index)}
      </Fragment>
    );
  });
}

const isWords = (content: Words | ReactNode): content is Words =>
  typeof content === 'string' ||
  (typeof content === 'object' && content !== null && 'parts' in content);

/** For a place that takes words or finished markup. */
export const linked = (content: Words | ReactNode): ReactNode =>
  isWords(content) ? <Prose>{content}</Prose> : content;
