import { X } from 'lucide-react';
import { Link } from '@/app/_components/link';
import { Prose } from '@/app/_components/prose';
import { changeQuery, type Query } from '@/app/_lib/search-params';
import { shortName } from '@/app/_lib/short-name';
import { InputError } from '@/lib/model/input-error';
import type { PartitionFilter } from '@/lib/model/isr';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { plainText } from '@/lib/text/plain-text';
import { say } from '@/lib/text/words';

export const FILTER_PARAMETERS = ['topic', 'partition', 'broker'];

function wholeNumber(name: string, text: string | undefined): number | undefined {
  if (!text) return undefined;
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InputError(
    'invalid-parameter',
    `${name}=“${text.slice(0, 40)}” is not a whole number.`,
  );
}

export const filterOf = ({ topic, partition, broker }: Query): PartitionFilter => ({
  topic: topic || undefined,
  partition: wholeNumber('partition', partition),
  broker: wholeNumber('broker', broker),
});

/** Each filter that is in force, with a way to clear it. */
export function Filters({ query }: { query: Query }) {
  const { topic, partition, broker } = filterOf(query);
  const { q, 'changes.q': ofChanges } = query;
  const filters = Object.entries<Words | false | undefined>({
    topic: topic && named.topic(topic),
    partition: partition !== undefined && `partition ${partition}${topic ? '' : ' of every topic'}`,
    broker: broker !== undefined && say`partitions on ${named.broker(broker)}`,
    q: q && `timelines that match “${shortName(q)}”`,
    'changes.q': ofChanges && `changes that match “${shortName(ofChanges)}”`,
  }).flatMap(([name, words]) => (words ? { name, words } : []));
  if (filters.length === 0) return null;
  const without = (...names: string[]) =>
    changeQuery(
      query,
      Object.fromEntries([...names, 'page', 'changes.page'].map((name) => [name, null])),
    );
  return (
    <div
      role="group"
      aria-label="Filters"
      className="flex flex-wrap items-center gap-1.5 text-[13px]"
    >
      <span className="font-medium">Only</span>
      {filters.map(({ name, words }) => (
        <span key={name} className="bg-accent-soft flex min-w-0 items-center rounded-md pl-2">
          <span className="min-w-0 wrap-anywhere">
            <Prose>{words}</Prose>
          </span>
          <Link
            href={without(name)}
            aria-label={`Clear ${plainText(words)}`}
            className="hover:text-accent flex size-7 shrink-0 items-center justify-center"
          >
            <X aria-hidden className="size-3.5" />
          </Link>
        </span>
      ))}
      <Link href={without(...filters.map(({ name }) => name))} className="link ml-1">
        Show all partitions
      </Link>
    </div>
  );
}
