import { z } from 'zod';
import { defineListRoute } from '@/app/api/_lib/define-list-route';
import { measured, owningTeam } from '@/app/api/_lib/schemas';
import { wholeClientColumns } from '@/app/clusters/[name]/clients/client-columns';
import { QUOTA_TYPES } from '@/lib/model/quota';
import { loadWholeClients } from '@/lib/queries/whole-clients';

export const GET = defineListRoute({
  summary: 'Clients, worst first: one entry for each pair of user and client id',
  name: 'clients',
  item: z.object({
    clientId: z.string().nullable(),
    user: z.string().nullable(),
    throttled: z.boolean().nullable().describe('At any time in the range. Null if not measured.'),
    throttledSeconds: measured.describe('By the quota and the broker that throttled it longest.'),
    throttledBy: z.array(z.enum(QUOTA_TYPES)),
    throttledOn: z.array(z.int()).describe('Broker ids.'),
    peakThrottleMs: measured,
    bytesInPerSec: measured.describe('The mean that it produced, over all brokers.'),
    bytesOutPerSec: measured.describe('The mean that it fetched, over all brokers.'),
    quotaType: z
      .enum(QUOTA_TYPES)
      .nullable()
      .describe('The one that throttled it longest, or else whose limit it came nearest to.'),
    quota: measured.describe('That limit, per broker, at `to`; null if none is known.'),
    peakShare: measured.describe('Its peak on any one broker, over `quota`.'),
    expected: z.boolean(),
    grouped: z.boolean(),
    team: owningTeam,
  }),
  async load(scope) {
    const rows = await loadWholeClients(scope);
    return { rows, columns: wholeClientColumns(rows) };
  },
});
