import { howMapped, seriesOf } from '@/lib/model/setup-mappings';
import type { MappingReport } from '@/lib/model/setup-report';

const ROW = 'grid gap-x-4 gap-y-0.5 px-4 py-2 wrap-anywhere md:grid-cols-[2fr_2fr_1fr]';

export function MappingList({ mappings }: { mappings: MappingReport[] }) {
  const unreadFirst = mappings.toSorted((a, b) => Number(Boolean(a.by)) - Number(Boolean(b.by)));
  return (
    <div className="card text-[13px]">
      <div aria-hidden className={`${ROW} eyebrow border-b max-md:hidden`}>
        <span>Your series</span>
        <span>Kafka’s MBean and attribute</span>
        <span>How</span>
      </div>
      <ul className="divide-y">
        {unreadFirst.map((row, index) => (
          <li key={index} className={ROW}>
            <code className="text-xs">{seriesOf(row)}</code>
            <code className="text-muted text-xs">
              {row.mbean} {row.attribute}
            </code>
            <span className={row.by ? undefined : 'font-medium'}>{howMapped(row, mappings)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
