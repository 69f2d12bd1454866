import { z } from 'zod';
import { findNames } from '@/lib/queries/names';
import { NAME_KINDS } from '@/lib/model/words';
import { defineClusterRoute } from '@/app/api/_lib/define-route';
import { anyNameParam } from '@/app/api/_lib/schemas';

const BEST_MATCHES = 20;

export const GET = defineClusterRoute({
  summary: 'The clients, users, topics, partitions, groups and brokers that best match a text',
  query: { q: anyNameParam.default('') },
  reply: z.object({
    names: z.array(
      z.object({
        kind: z.enum([...NAME_KINDS, 'partition']),
        name: z.string(),
        detail: z.string().nullable(),
      }),
    ),
  }),
  load: async (scope) => ({ names: await findNames(scope, scope.query.q, BEST_MATCHES) }),
});
