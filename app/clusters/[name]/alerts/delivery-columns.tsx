import { Link } from '@/app/_components/link';
import { SubjectLinks } from '@/app/_components/names';
import { Prose } from '@/app/_components/prose';
import type { Column } from '@/app/_components/table/data-table';
import { titleOf } from '@/lib/causes/alert-kinds';
import { stageOf, summaryOf, type DeliveryRecord } from '@/lib/model/alert';
import { say } from '@/lib/text/words';
import { DeliveryBadge, DeliveryDetail, stateOf, STEP_NAMES } from './delivery-state';

export const deliveryColumns = (now: number): Column<DeliveryRecord>[] => [
  {
    key: 'queuedAt',
    label: 'Made',
    value: ({ queuedAt }) => new Date(queuedAt),
  },
  {
    key: 'state',
    label: 'State',
    answers: true,
    value: ({ state }) => state,
    text: (row) => stateOf(row).label,
    cell: (row) => <DeliveryBadge delivery={row} />,
  },
  {
    key: 'status',
    label: 'Message',
    value: ({ message }) => message.step,
    text: ({ message }) => STEP_NAMES[stageOf(message)],
  },
  {
    key: 'title',
    label: 'About',
    text: ({ message }) => say`${titleOf(message)} ${summaryOf(message)}`,
    cell: ({ message }) => (
      <div className="max-w-md min-w-48">
        <p className="flex flex-wrap gap-x-2.5">
          <Link href={message.path} className="link">
            {titleOf(message)}
          </Link>
          {'finding' in message && <SubjectLinks subject={message.finding.subject} />}
        </p>
        <p className="text-muted line-clamp-2 text-xs wrap-anywhere">
          <Prose>{summaryOf(message)}</Prose>
        </p>
      </div>
    ),
  },
  { key: 'route', label: 'Route', value: ({ route }) => route },
  {
    key: 'problem',
    label: 'Problem',
    value: ({ problem }) => problem,
    cell: (row) => (
      <p className="min-w-48">
        <DeliveryDetail delivery={row} now={now} />
      </p>
    ),
  },
];
