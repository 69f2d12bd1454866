import { upperFirst } from 'es-toolkit';
import { Badge } from '@/app/_components/badge';
import { Measured } from '@/app/_components/figures';
import { Link } from '@/app/_components/link';
import { ClientLink, Name, NameLink } from '@/app/_components/names';
import type { Column } from '@/app/_components/table/data-table';
import type { ClusterLinks } from '@/app/_lib/links';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatBytes, formatDuration, formatNumber } from '@/lib/model/units';
import type { TeamUsage, Unowned } from '@/lib/queries/team-usage';

const formatSeconds = (seconds: number) => (seconds ? formatDuration(seconds * SECOND_MS) : 'No');

const bytes = <Key extends string>(key: Key, label: string, source: string) => ({
  key,
  label,
  source,
  value: (row: Record<Key, number | null>) => row[key],
  format: formatBytes,
});

export const teamColumns = (links?: ClusterLinks): Column<TeamUsage>[] => [
  {
    key: 'name',
    label: 'Team',
    value: ({ name }) => name,
    text: ({ name }) => name ?? 'Nobody',
    cell: ({ name }) =>
      name !== null && links ? (
        <Link href={links.page('', { team: name })}>
          <Name>{name}</Name>
        </Link>
      ) : (
        <i>Nobody</i>
      ),
  },
  { key: 'clients', label: 'Clients', value: ({ clients }) => clients, format: formatNumber },
  bytes('bytesIn', 'They wrote', 'kafka.server:type=Produce, byte-rate'),
  bytes('bytesOut', 'They read', 'kafka.server:type=Fetch, byte-rate'),
  {
    key: 'throttledSeconds',
    label: 'Throttled',
    answers: true,
    value: ({ throttledSeconds }) => throttledSeconds,
    format: formatSeconds,
    cell: ({ throttledSeconds }) =>
      throttledSeconds ? (
        <Badge tone="warning">{formatSeconds(throttledSeconds)}</Badge>
      ) : (
        <Measured value={throttledSeconds} format={formatSeconds} />
      ),
  },
  bytes('topicBytesIn', 'Into its topics', 'BrokerTopicMetrics, BytesInPerSec'),
  bytes('topicBytesOut', 'Out of its topics', 'BrokerTopicMetrics, BytesOutPerSec'),
];

function UnownedName({ kind, name, user }: Unowned) {
  if (kind !== 'client') return <NameLink kind={kind} name={name} />;
  return (
    <>
      <ClientLink identity={{ clientId: name, user }} />
      {user && (
        <>
          {' '}
          of <NameLink kind="user" name={user} />
        </>
      )}
    </>
  );
}

export const UNOWNED_COLUMNS: Column<Unowned>[] = [
  {
    key: 'name',
    label: 'Name',
    value: ({ name }) => name,
    cell: (row) => <UnownedName {...row} />,
  },
  { key: 'user', value: ({ user }) => user },
  { key: 'kind', label: 'Kind', value: ({ kind }) => kind, text: ({ kind }) => upperFirst(kind) },
  bytes('bytesIn', 'Written', 'A client’s Produce byte-rate, or a topic’s BytesInPerSec'),
  bytes('bytesOut', 'Read', 'A client’s Fetch byte-rate, or a topic’s BytesOutPerSec'),
];
