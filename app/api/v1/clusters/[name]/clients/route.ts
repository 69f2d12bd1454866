import { z } from 'zod';
import { clientColumns } from '@/app/clusters/[name]/clients/client-columns';
import { loadClients, type ClientRow } from '@/lib/queries/clients';
import { defineListRoute } from '@/app/api/_lib/define-list-route';
import { measured, anyNameParam, owningTeam } from '@/app/api/_lib/schemas';
import { QUOTA_TYPES } from '@/lib/model/quota';

const NOT_MEASURED = { throttled: null, throttledSeconds: null };

export const GET = defineListRoute({
  summary: 'Clients, worst first: one entry for each identity and type of quota',
  name: 'clients',
  query: {
    client: anyNameParam.optional(),
    user: anyNameParam.optional(),
    quotaType: z
      .enum(QUOTA_TYPES)
      .optional()
      .describe('`produce` with `sort=-bytesPerSec&limit=20` gives the top 20 by bytes in.'),
  },
  item: z.object({
    clientId: z.string().nullable().describe('Null where the broker does not count by client id.'),
    user: z.string().nullable().describe('Null where the broker does not count by user.'),
    quotaType: z.enum(QUOTA_TYPES),
    throttled: z.boolean().nullable().describe('At any time in the range. Null if not measured.'),
    throttledSeconds: measured.describe('On the broker that throttled it longest.'),
    throttledOn: z.array(z.int()).describe('Broker ids.'),
    peakThrottleMs: measured,
    bytesPerSec: measured.describe(
      'The mean, over all brokers; null for request and mutation quotas.',
    ),
    meanUsage: measured.describe('Over all brokers, in the unit of the quota.'),
    peakUsage: measured.describe('On any one broker, in the unit of the quota.'),
    quota: measured.describe('The limit per broker at `to`; null if none is known.'),
    peakShare: measured.describe('`peakUsage` over `quota`.'),
    expected: z.boolean(),
    grouped: z
      .boolean()
      .describe('Stands for many quiet clients, and `clientId` is their pattern.'),
    team: owningTeam,
  }),
  async load(scope) {
    const { client: clientId, user, quotaType } = scope.query;
    const rows = await loadClients(scope, { clientId, user, quotaType });
    return { rows, columns: clientColumns(rows) };
  },
  toItem: (row: ClientRow) => (row.peakThrottleMs === null ? { ...row, ...NOT_MEASURED } : row),
});
