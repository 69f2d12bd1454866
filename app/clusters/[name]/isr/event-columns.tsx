import { Badge } from '@/app/_components/badge';
import { Link } from '@/app/_components/link';
import { BrokerLink, Name } from '@/app/_components/names';
import type { Column } from '@/app/_components/table/data-table';
import { Time } from '@/app/_components/time';
import type { ClusterLinks } from '@/app/_lib/links';
import { partitionName } from '@/lib/model/admin-snapshot';
import type { IsrEvent } from '@/lib/model/samples';

const CHANGES = { shrink: 'left', expand: 'joined', leader: 'became leader' };
const REASONS = { 'broker-away': 'Broker away', reassignment: 'Reassignment' };

export const eventColumns = (links: ClusterLinks): Column<IsrEvent>[] => [
  { key: 'at', label: 'When', value: ({ at }) => at, cell: ({ at }) => <Time at={at} /> },
  {
    key: 'name',
    label: 'Partition',
    value: partitionName,
    cell: (event) => (
      <Link
        href={links.isr({ topic: event.topic, partition: event.partition })}
        className="link block min-w-32"
      >
        <Name>{partitionName(event)}</Name>
      </Link>
    ),
  },
  {
    key: 'change',
    label: 'Change',
    value: ({ brokers, kind }) => `broker ${brokers.join(' ')} ${CHANGES[kind]}`,
    cell: ({ brokers, kind, reason }) => (
      <span className="flex items-center gap-1.5 whitespace-nowrap">
        {brokers.map((id) => (
          <BrokerLink key={id} links={links} id={id} />
        ))}
        <span className={kind === 'shrink' ? 'text-bad font-medium' : undefined}>
          {brokers.length > 0 ? CHANGES[kind] : 'The leader was lost'}
        </span>
        {reason && <Badge>{REASONS[reason]}</Badge>}
      </span>
    ),
  },
  {
    key: 'leader',
    label: 'Leader',
    value: ({ leader }) => leader,
    cell: ({ leader }) => (leader === null ? 'none' : <BrokerLink links={links} id={leader} />),
  },
  {
    key: 'inSync',
    label: 'In sync afterwards',
    cell: ({ isr, replicas }) =>
      `${isr.join(', ') || 'none'} (${isr.length} of ${replicas.length})`,
  },
];
