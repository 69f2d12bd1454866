import { Badge } from '@/app/_components/badge';
import { Prose } from '@/app/_components/prose';
import { DataTable, type Column } from '@/app/_components/table/data-table';
import type { Query } from '@/app/_lib/search-params';
import type { TimelineEntry } from '@/lib/answer/incidents/timeline';
import { plainText } from '@/lib/text/plain-text';

function EntryBadge({ entry: { kind, label, severity } }: { entry: TimelineEntry }) {
  if (kind === 'finding-ended') return <Badge tone="good">{label}</Badge>;
  return severity ? <Badge tone={severity}>{label}</Badge> : <Badge>◆ {label}</Badge>;
}

export function TimelineTable({ query, entries }: { query: Query; entries: TimelineEntry[] }) {
  const columns: Column<TimelineEntry>[] = [
    { key: 'at', label: 'When', value: ({ at }) => new Date(at) },
    {
      key: 'label',
      label: 'Event',
      value: ({ label }) => label,
      cell: (entry) => <EntryBadge entry={entry} />,
    },
    {
      key: 'summary',
      label: 'Detail',
      answers: true,
      value: ({ summary }) => plainText(summary),
      cell: ({ summary }) => (
        <p className="line-clamp-4 min-w-64 wrap-anywhere">
          <Prose>{summary}</Prose>
        </p>
      ),
    },
  ];
  return (
    <DataTable
      id="timeline"
      noun="event"
      rows={entries}
      columns={columns}
      query={query}
      pageSize={12}
    />
  );
}
