import { z } from 'zod';
import { defineRoute } from '@/app/api/_lib/define-route';
import { anyNameParam, nameParam, rangeQuery, unreadClusters } from '@/app/api/_lib/schemas';
import { NAME_KINDS } from '@/lib/model/words';
import { findFleetNames } from '@/lib/queries/fleet/names';

const BEST_MATCHES = 30;

export const GET = defineRoute({
  summary:
    'The clients, users, topics, partitions, groups and brokers of any cluster that best match a text',
  query: {
    ...rangeQuery,
    q: anyNameParam.default(''),
    prefer: nameParam.optional().describe('The cluster that comes first among equal matches.'),
  },
  reply: z.object({
    names: z.array(
      z.object({
        cluster: z.string(),
        kind: z.enum([...NAME_KINDS, 'partition']),
        name: z.string(),
        detail: z.string().nullable(),
      }),
    ),
    unread: unreadClusters,
  }),
  load: ({ query: { q, prefer, ...time }, ...viewer }) =>
    findFleetNames(viewer, time, { text: q, prefer, limit: BEST_MATCHES }),
});
