import { z } from 'zod';
import { defineListRoute } from '@/app/api/_lib/define-list-route';
import { nameParam } from '@/app/api/_lib/schemas';
import { deliveryColumns } from '@/app/clusters/[name]/alerts/delivery-columns';
import { isoTime } from '@/lib/answer/reply-schemas';
import { titleOf } from '@/lib/causes/alert-kinds';
import { type DeliveryRecord } from '@/lib/model/alert';
import { loadDeliveries } from '@/lib/queries/alerts';

export const GET = defineListRoute({
  summary: 'Up to 500 alert messages, those not sent first and then the newest, whatever the range',
  isUnshared: true,
  name: 'deliveries',
  query: { incident: nameParam.optional().describe("Only this incident's.") },
  item: z.object({
    route: z.string(),
    incidentId: z.string().nullable().describe('Null for a review.'),
    title: z.string(),
    status: z.enum(['firing', 'resolved', 'review', 'summary']),
    state: z.enum(['waiting', 'sent', 'failed']),
    queuedAt: isoTime,
    dueAt: isoTime.describe(
      'While it waits, the next try; afterwards, when it was sent or given up.',
    ),
    attempts: z.int(),
    problem: z.string().nullable().describe('What went wrong at the last try.'),
  }),
  load: async (scope) => ({
    rows: await loadDeliveries(scope, scope.query.incident),
    columns: deliveryColumns(Date.now()),
  }),
  toItem: ({ message, ...delivery }: DeliveryRecord) => ({
    ...delivery,
    incidentId: 'finding' in message ? message.key : null,
    title: titleOf(message),
    status: message.step,
  }),
});
