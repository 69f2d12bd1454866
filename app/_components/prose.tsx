import { splitMentions } from '@/app/_lib/mentions';
import { shortenWords } from '@/app/_lib/short-name';
import { LinkToName } from './link-scope';
import { Name } from './names';

/** A sentence of the diagnosis, with each name in it a quiet link. */
export function Prose({ children }: { children: string }) {
  return splitMentions(children).map(({ text, named }, index) =>
    named ? (
      <LinkToName
        key={index}
        {...named}
        className={named.kind === 'broker' ? 'link-quiet whitespace-nowrap' : 'link-quiet'}
      >
        {named.kind !== 'broker' && text.trim() ? <Name>{text}</Name> : text}
      </LinkToName>
    ) : (
      shortenWords(text)
    ),
  );
}

/** For a place that takes a sentence or finished markup. */
export const linked = <Markup,>(content: string | Markup) =>
  typeof content === 'string' ? <Prose>{content}</Prose> : content;
