import { z } from 'zod';
import { defineClusterRoute } from '@/app/api/_lib/define-route';
import { isoTime, words } from '@/lib/answer/reply-schemas';
import { isComplete, setupSummary } from '@/lib/model/setup-steps';
import { loadSetup } from '@/lib/queries/cluster';

const fixes = z.array(
  z.object({
    text: z.string(),
    snippet: z.string().optional().describe('Rules, a command, a flag or config, ready to paste.'),
  }),
);

const source = z.object({
  name: words,
  address: z.string(),
  reached: z.boolean(),
  detail: z.string(),
  node: z
    .object({
      id: z.int(),
      role: z.enum(['broker', 'controller']),
      dialect: z.string().nullable(),
      scrapeMs: z.number(),
      bytes: z.number().nullable(),
    })
    .optional(),
  fixes,
});

const feature = z.object({
  name: z.string(),
  status: z.enum(['works', 'missing', 'optional', 'unchecked']),
  detail: words,
  fixes,
});

const mapping = z.object({
  mbean: z.string(),
  attribute: z.string(),
  series: z.array(z.string()).describe('Their names, as the exporter spells them.'),
  moreSeries: z.int().describe('How many further names are left out.'),
  by: z.enum(['rule-file', 'help', 'name']).nullable().describe('Null where they are not read.'),
  doubt: z.enum(['folded', 'ambiguous', 'implausible']).nullable().describe('Why they are not.'),
  lags: z.boolean().describe('A one-minute rate stands in for the counter.'),
  nodes: z.array(z.int()),
});

export const GET = defineClusterRoute({
  summary: "The collector's latest check of its sources, whatever the range",
  reply: z.object({
    at: isoTime.nullable().describe('Null before the first check.'),
    complete: z.boolean().describe('Whether `brakelight doctor` would exit with 0.'),
    summary: z.string(),
    kafkaVersion: z.string().nullable().describe('A lower bound, such as `3.9+`.'),
    sources: z.array(source),
    features: z.array(feature),
    mappings: z.array(mapping),
  }),
  load: async (scope) => {
    const report = await loadSetup(scope);
    if (report)
      return {
        mappings: [],
        ...report,
        complete: isComplete(report),
        summary: setupSummary(report),
      };
    const summary = 'Not checked yet.';
    return {
      at: null,
      complete: false,
      summary,
      kafkaVersion: null,
      sources: [],
      features: [],
      mappings: [],
    };
  },
});
