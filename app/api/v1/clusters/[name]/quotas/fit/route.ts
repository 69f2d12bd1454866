import { z } from 'zod';
import { defineClusterRoute } from '@/app/api/_lib/define-route';
import { measured, nameParam, rangeQuery } from '@/app/api/_lib/schemas';
import { weekEndingAt } from '@/lib/analysis/capacity/calendar';
import { RESOURCES } from '@/lib/analysis/capacity/resources';
import { isoTime, words } from '@/lib/answer/reply-schemas';
import { loadFit } from '@/lib/queries/quota-fit';

const fits = z.boolean().nullable();

const check = z.object({
  fits,
  summary: words,
  lost: z.int().nullable().describe('The broker whose loss is worst.'),
  strain: z
    .object({
      broker: z.int(),
      resource: z.enum(RESOURCES),
      before: z.number(),
      after: z.number(),
      limit: z.number(),
    })
    .nullable()
    .describe('What passes its limit or comes nearest to it, before and after the new traffic.'),
});

const rate = (what: string) =>
  nameParam
    .optional()
    .describe(
      `Bytes a second that it would ${what}, over all brokers, such as \`5242880\` or \`5 MiB\`.`,
    );

export const GET = defineClusterRoute({
  summary: 'Whether a new tenant fits at the peak of the range, with a broker down.',
  query: {
    from: rangeQuery.from.describe('By default a week before `to`.'),
    bytesIn: rate('write'),
    bytesOut: rate('read'),
  },
  reply: z.object({
    fits: fits.describe('At the peak with a broker down. Null if it cannot tell.'),
    summary: words,
    bytesIn: z.number(),
    bytesOut: z.number(),
    peak: z
      .object({
        range: z.object({ from: isoTime, to: isoTime }),
        bytesIn: z.number(),
        bytesOut: z.number(),
      })
      .nullable()
      .describe('The clients’ traffic at the peak, in bytes a second.'),
    measuredSeconds: measured.describe('How much history the peak was looked for in.'),
    atPeak: check.describe('With every broker up.'),
    brokerDown: check,
    caveats: z.array(z.string()),
  }),
  load: ({ query, ...scope }) =>
    loadFit({ ...scope, range: query.from ? scope.range : weekEndingAt(scope.range.to) }, query),
});
