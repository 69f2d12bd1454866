import { linkToName, type ClusterLinks } from '@/app/_lib/links';
import { shortenWords, splitMentions } from '@/app/_lib/mentions';
import { Link } from './link';
import { Name } from './names';

/** A sentence of the diagnosis, with each name in it a quiet link. */
export function Prose({ links, children }: { links?: ClusterLinks; children: string }) {
  return splitMentions(children).map(({ text, named }, index) =>
    named && links ? (
      <Link key={index} href={linkToName(links, named.kind, named.name)} className="link-quiet">
        {text.trim() ? <Name>{text}</Name> : text}
      </Link>
    ) : (
      shortenWords(text)
    ),
  );
}
