import { z } from 'zod';
import { questionOf } from '@/app/_lib/question';
import { bomQuery, csvReply } from '@/app/api/_lib/csv-reply';
import { defineRoute } from '@/app/api/_lib/define-route';
import { rangeQuery } from '@/app/api/_lib/schemas';
import { isoTime, triageReply } from '@/lib/answer/reply-schemas';
import { loadFleetTriage } from '@/lib/queries/fleet/triage';
import { asTeam } from '@/lib/queries/scope';
import { toCsv } from '@/lib/text/csv';
import { plainText } from '@/lib/text/plain-text';
import { triageQuery } from '../clusters/[name]/triage/triage-schemas';

export const GET = defineRoute({
  summary: 'Every cluster’s verdict on a range, the most urgent first',
  query: {
    ...rangeQuery,
    ...triageQuery,
    format: z
      .enum(['json', 'csv'])
      .default('json')
      .describe('`csv` gives a line for each cluster.'),
    ...bomQuery,
  },
  reply: z.object({
    ...triageReply.pick({ verdict: true, summary: true, from: true, to: true }).shape,
    clusters: z.array(
      z.object({
        cluster: z.string(),
        ...triageReply.shape,
        aside: z
          .enum(['name-not-seen', 'retired'])
          .nullable()
          .describe('Why its `unknown` is no part of the overall verdict.'),
      }),
    ),
  }),
  alsoServes: ['text/csv'],
  async load({ query, ...viewer }) {
    const asker = query.team ? asTeam(viewer, query.team) : viewer;
    const fleet = await loadFleetTriage(asker, query, questionOf(query));
    if (query.format === 'json') return fleet;
    const lines = fleet.clusters.map(({ cluster, verdict, summary, from, to, measuredSeconds }) => [
      ...[cluster, verdict, plainText(summary)],
      ...[isoTime.parse(from), isoTime.parse(to), measuredSeconds],
    ]);
    const header = ['cluster', 'verdict', 'summary', 'from', 'to', 'measuredSeconds'];
    return csvReply('triage', toCsv([header, ...lines]), query);
  },
});
