import { Badge } from '@/app/_components/badge';
import { BrokerLink, PartitionLink } from '@/app/_components/names';
import { describeLeader } from '@/app/_lib/describe-leader';
import type { Column } from '@/app/_components/table/data-table';
import { partitionName } from '@/lib/model/admin-snapshot';
import type { IsrEvent } from '@/lib/model/samples';

const CHANGES = { shrink: 'left', expand: 'joined', leader: 'became leader' };
const REASONS = { 'broker-away': 'Broker away', reassignment: 'Reassignment' };

const withoutBrokers = ({ possibleLeaders }: Pick<IsrEvent, 'possibleLeaders'>) =>
  possibleLeaders ? 'The leader changed' : 'The leader was lost';

export const EVENT_COLUMNS: Column<IsrEvent>[] = [
  { key: 'at', label: 'When', value: ({ at }) => new Date(at) },
  {
    key: 'name',
    label: 'Partition',
    value: partitionName,
    cell: ({ topic, partition }) => (
      <div className="min-w-32">
        <PartitionLink topic={topic} partition={partition} />
      </div>
    ),
  },
  {
    key: 'change',
    label: 'Change',
    answers: true,
    text: ({ brokers, kind, reason, ...event }) =>
      (brokers.length > 0
        ? `Broker ${brokers.join(' ')} ${CHANGES[kind]}`
        : withoutBrokers(event)) + (reason ? ` (${REASONS[reason]})` : ''),
    cell: ({ brokers, kind, reason, ...event }) => (
      <span className="flex items-center gap-1.5 whitespace-nowrap">
        {brokers.map((id) => (
          <BrokerLink key={id} id={id} />
        ))}
        <span className={kind === 'shrink' ? 'text-bad font-medium' : undefined}>
          {brokers.length > 0 ? CHANGES[kind] : withoutBrokers(event)}
        </span>
        {reason && <Badge>{REASONS[reason]}</Badge>}
      </span>
    ),
  },
  {
    key: 'leader',
    label: 'Leader',
    value: ({ leader }) => leader,
    cell: (row) => (row.leader === null ? describeLeader(row) : <BrokerLink id={row.leader} />),
  },
  {
    key: 'inSync',
    label: 'In sync afterwards',
    source: 'Metadata, on every poll',
    value: ({ isr }) => isr.length,
    cell: ({ isr, replicas }) => (
      <span className="flex gap-2.5 whitespace-nowrap">
        <span>
          {isr.length} of {replicas.length}
        </span>
        {isr.map((id) => (
          <BrokerLink key={id} id={id} short />
        ))}
      </span>
    ),
  },
];
