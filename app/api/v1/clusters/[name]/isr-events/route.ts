import { z } from 'zod';
import { listQuery, listReply } from '@/app/api/_lib/define-list-route';
import { defineClusterRoute } from '@/app/api/_lib/define-route';
import { nextCursor, readCursor, writeCursor } from '@/app/api/_lib/paging';
import { EVENT_COLUMNS } from '@/app/clusters/[name]/isr/event-columns';
import { isoTime } from '@/lib/answer/reply-schemas';
import { InputError } from '@/lib/model/input-error';
import { formatNumber } from '@/lib/model/units';
import { loadIsrEvents } from '@/lib/queries/isr';
import { partitionFilterQuery, toPartitionFilter } from '../partition-filter';

const MOST_AT_ONCE = 100_000;

const event = z.object({
  at: isoTime,
  topic: z.string(),
  partition: z.int(),
  kind: z.enum(['shrink', 'expand', 'leader']),
  brokers: z
    .array(z.int())
    .describe('Those that left or joined; for a change of leader, the new one.'),
  isr: z.array(z.int()).describe('After the change.'),
  leader: z.int().nullable(),
  replicas: z.array(z.int()),
  reason: z.enum(['broker-away', 'reassignment']).nullable(),
});

export const GET = defineClusterRoute({
  summary: 'Changes of ISR and leader, oldest first',
  query: {
    ...partitionFilterQuery,
    latest: z.coerce
      .number()
      .int()
      .min(1)
      .max(MOST_AT_ONCE)
      .optional()
      .describe('Only so many of the latest, newest first.'),
    ...listQuery,
  },
  reply: z.object({ events: z.array(event), nextCursor }),
  alsoServes: ['text/csv'],
  async load({ query, ...scope }) {
    const { latest, limit } = query;
    const cursor = readCursor(query.cursor, scope.range);
    const load = (options: { limit: number; after?: number; newestFirst?: boolean }) =>
      loadIsrEvents({ ...scope, range: cursor.range }, { ...toPartitionFilter(query), ...options });
    if (query.format === 'json' && !query.q && !query.sort && !latest) {
      // Paged by the database, so that there is no limit to their number.
      const found = await load({ limit: limit + 1, after: cursor.position || undefined });
      const last = found.length > limit ? found[limit - 1] : undefined;
      return {
        events: found.slice(0, limit),
        nextCursor: last ? writeCursor({ ...cursor, position: last.id }) : null,
      };
    }
    const rows = await load({ limit: latest ?? MOST_AT_ONCE + 1, newestFirst: Boolean(latest) });
    if (rows.length > MOST_AT_ONCE) {
      throw new InputError(
        'too-many-rows',
        `At most ${formatNumber(MOST_AT_ONCE)} events are searched, sorted or put in a CSV file. Choose a shorter range or a topic.`,
      );
    }
    return listReply(
      { name: 'events', file: 'isr-events', item: event },
      { rows, columns: EVENT_COLUMNS },
      query,
      cursor,
    );
  },
});
