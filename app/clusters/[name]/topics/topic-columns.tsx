import { Badge } from '@/app/_components/badge';
import { NameLink } from '@/app/_components/names';
import type { Column } from '@/app/_components/table/data-table';
import { TEAM_COLUMN } from '@/app/_components/table/team-column';
import type { ReportedFinding } from '@/lib/model/triage';
import { formatByteRate, formatBytes, formatNumber } from '@/lib/model/units';
import type { ListedTopic } from '@/lib/queries/topic-summaries';
import { TOPIC_SOURCES as SOURCES } from './topic-sources';

type Figure =
  | 'partitions'
  | 'sizeBytes'
  | 'requestsPerSec'
  | 'recordsPerSec'
  | 'bytesInPerSec'
  | 'bytesOutPerSec'
  | 'recordsPerBatch'
  | 'bytesPerBatch';

const figure = (
  key: Figure,
  label: string,
  format: (value: number) => string,
  source: string,
): Column<ListedTopic> => ({
  key,
  label,
  value: (topic) => topic[key],
  format,
  source,
});

export function topicColumns(advisories: ReportedFinding[]): Column<ListedTopic>[] {
  const costly = new Set(
    advisories.filter(({ kind }) => kind === 'small-batches').map(({ subject }) => subject.topic),
  );
  return [
    {
      key: 'name',
      label: 'Topic',
      value: ({ name }) => name,
      text: ({ name, skewed, internal }) =>
        [name, skewed && 'Skewed', costly.has(name) && 'Small batches', internal && 'Internal']
          .filter(Boolean)
          .join(' '),
      cell: ({ name, skewed, internal }) => (
        <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <NameLink kind="topic" name={name} />
          {skewed && <Badge tone="warning">Skewed</Badge>}
          {costly.has(name) && <Badge tone="warning">Small batches</Badge>}
          {internal && <Badge>Internal</Badge>}
        </span>
      ),
    },
    TEAM_COLUMN,
    { ...figure('requestsPerSec', 'Requests/s', formatNumber, SOURCES.requests), answers: true },
    figure('recordsPerSec', 'Records/s', formatNumber, SOURCES.records),
    figure('bytesInPerSec', 'In', formatByteRate, SOURCES.bytesIn),
    figure('bytesOutPerSec', 'Out', formatByteRate, SOURCES.bytesOut),
    figure(
      'recordsPerBatch',
      'Records a batch',
      formatNumber,
      `MessagesInPerSec over ${SOURCES.batches}`,
    ),
    figure('bytesPerBatch', 'Batch size', formatBytes, 'BytesInPerSec over the same'),
    figure(
      'sizeBytes',
      'Size',
      formatBytes,
      'DescribeLogDirs, as last read: the leaders’ logs, so one copy',
    ),
    figure('partitions', 'Partitions', formatNumber, 'Metadata'),
    {
      key: 'skewRatio',
      label: 'Skew',
      value: ({ skew }) => skew?.ratio,
      format: (ratio) => `${formatNumber(ratio)}×`,
      source: `${SOURCES.offsets}, heaviest partition over lightest`,
    },
    {
      key: 'emptyPartitions',
      label: 'Empty',
      value: ({ skew }) => skew?.emptyPartitions,
      format: formatNumber,
    },
  ];
}
