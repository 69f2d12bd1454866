import { triageReply } from '@/lib/answer/reply-schemas';
import { asTeam } from '@/lib/queries/scope';
import { loadTriage } from '@/lib/queries/triage';
import { questionOf } from '@/app/_lib/question';
import { defineClusterRoute } from '@/app/api/_lib/define-route';
import { triageQuery } from './triage-schemas';

export const GET = defineClusterRoute({
  summary:
    'The verdict on a range, for the cluster or for one team, client, user, topic or consumer group',
  query: triageQuery,
  reply: triageReply,
  load: async ({ query, ...scope }) => ({
    ...scope.range,
    ...(await loadTriage(
      query.team ? asTeam(scope, query.team) : scope,
      questionOf(query),
      scope.moment,
    )),
  }),
});
