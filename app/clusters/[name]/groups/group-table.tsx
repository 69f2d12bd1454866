import { NameLink } from '@/app/_components/names';
import { DataTable, type Column } from '@/app/_components/table/data-table';
import { TEAM_COLUMN } from '@/app/_components/table/team-column';
import type { ClusterView } from '@/app/_data/cluster-view';
import type { GroupOnTopic } from '@/lib/analysis/topics/lag';
import { formatNumber } from '@/lib/model/units';
import { CAUSE_COLUMN, LAG_COLUMNS, RETENTION_COLUMNS } from './lag-columns';

const TOPIC_COLUMN: Column<GroupOnTopic> = {
  key: 'topic',
  label: 'Topic',
  value: (row) => row.topic,
  cell: (row) => (
    <div className="min-w-24">
      <NameLink kind="topic" name={row.topic} />
    </div>
  ),
};

/** With `topic`, all rows are of that one. */
export const groupColumns = (topic?: string): Column<GroupOnTopic>[] => [
  {
    key: 'groupId',
    label: 'Group',
    value: ({ groupId }) => groupId,
    cell: ({ groupId }) => <NameLink kind="group" name={groupId} />,
  },
  ...(topic === undefined ? [TOPIC_COLUMN] : []),
  { key: 'members', label: 'Members', value: (row) => row.members, format: formatNumber },
  ...LAG_COLUMNS,
  CAUSE_COLUMN,
  { key: 'state', value: ({ state }) => state },
  { key: 'cause', value: ({ cause }) => cause.kind },
  { key: 'catchUpSeconds', value: (row) => row.catchUpSeconds },
  ...RETENTION_COLUMNS,
  TEAM_COLUMN,
];

export function GroupTable({
  view: { csvOf, query },
  groups,
  topic,
}: {
  view: ClusterView;
  groups: GroupOnTopic[];
  topic?: string;
}) {
  return (
    <DataTable
      id="groups"
      noun="subscription"
      rows={groups}
      columns={groupColumns(topic)}
      query={query}
      csv={csvOf('/groups', { topic })}
    />
  );
}
