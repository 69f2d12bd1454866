import { z } from 'zod';
import { groupColumns } from '@/app/clusters/[name]/groups/group-table';
import type { GroupOnTopic } from '@/lib/analysis/topics/lag';
import { isoTime, words } from '@/lib/answer/reply-schemas';
import { GROUP_PROTOCOLS } from '@/lib/model/admin-snapshot';
import type { WithTeam } from '@/lib/model/teams';
import { loadGroupLag } from '@/lib/queries/group-lag';
import { defineListRoute } from '@/app/api/_lib/define-list-route';
import { measured, anyNameParam, nameParam, owningTeam } from '@/app/api/_lib/schemas';
import { LAG_CAUSE_KINDS } from '@/lib/analysis/topics/lag-cause';

const lag = {
  lagRecords: measured,
  lagSeconds: measured.describe('The estimated age of the oldest unread record.'),
  consumedPerSec: measured,
  lostRecords: measured.describe(
    'Deleted before the group had committed them. No part of the lag.',
  ),
  secondsUntilDeleted: measured.describe(
    'Until retention may delete the oldest unread record, if the group reads no more. Null while it keeps up, where nothing is deleted, and where that is not known.',
  ),
  cause: z.object({ kind: z.enum(LAG_CAUSE_KINDS), summary: words }),
};

export const GET = defineListRoute({
  summary: "Each consumer group's lag on each topic, as last measured in the range, worst first",
  name: 'groups',
  query: { group: anyNameParam.optional(), topic: nameParam.optional() },
  item: z.object({
    groupId: z.string(),
    topic: z.string(),
    protocol: z
      .enum(GROUP_PROTOCOLS)
      .nullable()
      .describe('`consumer` is KIP-848, and `streams` KIP-1071.'),
    state: z.string().nullable(),
    members: z.int().nullable().describe('When it was measured; null if not known.'),
    measuredAt: isoTime.describe(
      'When the offsets were read. If later rounds failed, the lag is null.',
    ),
    ...lag,
    catchUpSeconds: measured.describe(
      'At the present pace. 0 while it keeps up; null where it is not gaining, or that is not known.',
    ),
    partitions: z
      .array(
        z.object({
          partition: z.int(),
          leader: z.int().nullable(),
          consumer: z.object({ clientId: z.string(), host: z.string() }).nullable(),
          producedPerSec: measured,
          ...lag,
        }),
      )
      .nullable()
      .describe('Null unless `group` or `topic` is given.'),
    team: owningTeam,
  }),
  async load(scope) {
    const { group: groupId, topic } = scope.query;
    const lags = await loadGroupLag(scope, { groupId, topic });
    const rows = lags.map((lag) => ({ ...lag, narrowed: (groupId ?? topic) !== undefined }));
    return { rows, columns: groupColumns(topic) };
  },
  toItem: (row: WithTeam<GroupOnTopic> & { narrowed: boolean }) =>
    row.narrowed ? row : { ...row, partitions: null },
});
