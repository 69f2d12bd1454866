import { z } from 'zod';
import { isoTime, words } from '@/lib/answer/reply-schemas';
import { requireQuotaFacts } from '@/lib/queries/quota-facts';
import { loadWhatIf } from '@/lib/queries/quota-what-if';
import { defineClusterRoute } from '@/app/api/_lib/define-route';
import { measured, anyNameParam, nameParam } from '@/app/api/_lib/schemas';
import { parseProposal } from '@/lib/analysis/quotas/proposal';
import { QUOTA_TOOLS } from '@/lib/model/quota';
import { identity, quotaEntity, quotaRule } from '../quota-schemas';

const text = (description: string) => nameParam.optional().describe(description);
const flag = (noun: string) =>
  z.enum(['true', 'false']).optional().describe(`The rule is for the default ${noun}.`);

const replay = z.object({
  throttledSeconds: z.number(),
  throttledSecondsAtMost: z.number(),
  episodes: z.array(z.object({ from: isoTime, to: isoTime, seconds: z.number() })),
  throttledOn: z.array(z.int()),
  longestWaitSeconds: z.number(),
  recordedRate: measured,
  deliveredRate: measured,
});

const plan = z.object({
  before: z.number().nullable(),
  effect: z.array(words).describe('Whose limit the command changes. Read it first.'),
  changes: z.array(identity.extend({ before: quotaRule.nullable(), uncertain: z.boolean() })),
  overrides: z.array(z.object({ quota: quotaRule, entirely: z.boolean() })),
  shadowedBy: quotaRule.nullable(),
  tooMuch: words
    .nullable()
    .describe('Set where the cluster cannot carry the limit, or nothing shows that it can.'),
  tool: z
    .enum(QUOTA_TOOLS)
    .describe(
      'What `commands` are for: the cluster’s `quotaTool`, or `shell` where that has no form for the quota.',
    ),
  commands: z
    .object({
      command: z.string(),
      undo: z
        .string()
        .optional()
        .describe(
          'For a limit that is in force already, it takes back the edit that set it; absent if none is on record.',
        ),
    })
    .nullable(),
});

export const GET = defineClusterRoute({
  summary:
    'An estimate of what a limit would have done in the range, and the command that sets it.',
  query: {
    key: text('By default `producer_byte_rate`.'),
    limit: text('Per broker, such as `5242880` or `5 MiB`. By default the recommended limit.'),
    burst: text('The size of a burst to time, such as `95 MiB`.'),
    client: anyNameParam.optional(),
    defaultClient: flag('client'),
    user: anyNameParam.optional(),
    defaultUser: flag('user'),
    ip: nameParam.optional(),
    defaultIp: flag('address'),
  },
  reply: z.object({
    entity: quotaEntity,
    key: z.string(),
    summary: words,
    recommendation: z
      .object({ value: z.number(), basis: z.enum(['peak', 'trial']), reason: words })
      .nullable(),
    results: z.array(
      z.object({
        label: words,
        members: z.array(words),
        assumption: words.nullable(),
        peakUsage: z.number(),
        throttled: z.boolean(),
        wasThrottled: z
          .boolean()
          .describe('It was throttled in the recording, so its demand is unknown.'),
        replay: replay.nullable().describe('Null where the peak alone gave the answer.'),
      }),
    ),
    limit: z
      .object({
        value: z.number(),
        ceiling: measured,
        burstAllowance: z.string().nullable(),
        burst: z.string().nullable(),
        plan,
      })
      .nullable(),
    caveats: z.array(z.string()),
    warnings: z.array(z.string()),
  }),
  load: async ({ query, ...scope }) => {
    const proposal = parseProposal(query);
    const facts = await requireQuotaFacts(scope);
    return { ...(await loadWhatIf(scope, facts, proposal)), warnings: facts.warnings };
  },
});
