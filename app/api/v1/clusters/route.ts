import { z } from 'zod';
import { defineRoute } from '@/app/api/_lib/define-route';
import { measured } from '@/app/api/_lib/schemas';
import { isoTime } from '@/lib/answer/reply-schemas';
import { phaseOf } from '@/lib/model/backfill';
import { loadBackfill } from '@/lib/queries/backfill';
import { loadClusters } from '@/lib/queries/scope';

const backfill = z.object({
  state: z.enum(['reading', 'waiting', 'done']),
  from: isoTime.describe('How far back it was asked to read.'),
  readShare: z.number().describe('From 0 to 1.'),
  unread: z.array(z.object({ from: isoTime, to: isoTime })).describe('Oldest first.'),
  heldFrom: isoTime
    .nullable()
    .describe('Set where Prometheus holds nothing from before this, though more was asked for.'),
  problem: z.string().nullable().describe('Why it is waiting.'),
});

const cluster = z.object({
  name: z.string(),
  lastPollAt: isoTime.nullable(),
  offsetsReadAt: isoTime.nullable().describe('When lag was last read.'),
  demo: z.boolean(),
  intervalMs: measured.describe('The poll interval in effect.'),
  kafkaVersion: z.string().nullable(),
  halted: z.string().nullable().describe('Why collection has stopped.'),
  retiredAt: isoTime.nullable().describe('Since when it is no longer watched; null while it is.'),
  backfill: backfill.nullable().describe('The reading of its past; null without a Prometheus.'),
});

export const GET = defineRoute({
  summary: 'The clusters, both watched and retired',
  reply: z.object({ clusters: z.array(cluster) }),
  load: async (viewer) => ({
    clusters: await Promise.all(
      (await loadClusters(viewer)).map(async (cluster) => {
        const progress = await loadBackfill({ ...viewer, cluster });
        return { ...cluster, backfill: progress && { ...progress, state: phaseOf(progress) } };
      }),
    ),
  }),
});
