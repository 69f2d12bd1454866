import { NameLink } from '@/app/_components/names';
import { DataTable, type Column } from '@/app/_components/table/data-table';
import type { ClusterView } from '@/app/_data/cluster-view';
import type { GroupOnTopic } from '@/lib/analysis/topics/lag';
import { formatNumber } from '@/lib/model/units';
import { CAUSE_COLUMN, LAG_COLUMNS } from './lag-columns';

/** With `topic`, all rows are of that one. */
export function GroupTable({
  view: { links, query },
  groups,
  topic,
}: {
  view: ClusterView;
  groups: GroupOnTopic[];
  topic?: string;
}) {
  const topicColumn: Column<GroupOnTopic> = {
    key: 'topic',
    label: 'Topic',
    value: (row) => row.topic,
    cell: (row) => (
      <div className="min-w-24">
        <NameLink kind="topic" name={row.topic} />
      </div>
    ),
  };
  const columns: Column<GroupOnTopic>[] = [
    {
      key: 'groupId',
      label: 'Group',
      value: ({ groupId }) => groupId,
      cell: ({ groupId }) => <NameLink kind="group" name={groupId} />,
    },
    ...(topic === undefined ? [topicColumn] : []),
    { key: 'members', label: 'Members', value: (row) => row.members, format: formatNumber },
    ...LAG_COLUMNS,
    CAUSE_COLUMN,
  ];
  return (
    <DataTable
      id="groups"
      noun="subscription"
      rows={groups}
      columns={columns}
      query={query}
      csv={links.api('/groups', { topic })}
    />
  );
}
