import { z } from 'zod';
import { listQuery, listReply } from '@/app/api/_lib/define-list-route';
import { defineRoute } from '@/app/api/_lib/define-route';
import { nextCursor, readCursor } from '@/app/api/_lib/paging';
import { measured, rangeQuery } from '@/app/api/_lib/schemas';
import { clusterColumns, limitOf } from '@/app/clusters/cluster-columns';
import { words } from '@/lib/answer/reply-schemas';
import { VERDICTS } from '@/lib/model/triage';
import { loadOverview, parseDayRange, type ClusterRow } from '@/lib/queries/fleet/overview';
import { forecast } from '../clusters/[name]/capacity/review-schema';

const item = z.object({
  cluster: z.string(),
  retired: z.boolean(),
  verdict: z.enum(VERDICTS).describe('Of the last 15 minutes of the range.'),
  summary: words,
  dayVerdict: z.enum(VERDICTS).describe('Of the whole range.'),
  daySummary: words,
  openIncidents: measured,
  bytesInPerSec: measured.describe('From clients, in the last minute of the range.'),
  bytesOutPerSec: measured,
  limit: forecast.nullable().describe('The nearest. Null if none was measured, and for a member.'),
});

const toItem = (row: ClusterRow): z.input<typeof item> => ({
  ...row,
  cluster: row.cluster.name,
  retired: row.cluster.retiredAt !== null,
  verdict: row.latest.verdict,
  summary: row.latest.summary,
  dayVerdict: row.day.verdict,
  daySummary: row.day.summary,
  limit: limitOf(row),
});

export const GET = defineRoute({
  summary: 'A row for each cluster, the most urgent first. The range is a day by default',
  query: { ...rangeQuery, ...listQuery },
  reply: z.object({ clusters: z.array(item), nextCursor }),
  alsoServes: ['text/csv'],
  async load({ query, ...viewer }) {
    const cursor = readCursor(query.cursor, parseDayRange(query, Date.now()));
    const time = query.cursor ? { from: `${cursor.range.from}`, to: `${cursor.range.to}` } : query;
    const { rows, now } = await loadOverview(viewer, time);
    const columns = clusterColumns({ asked: time, now, withLimits: viewer.role !== 'member' });
    return listReply({ name: 'clusters', item, toItem }, { rows, columns }, query, cursor);
  },
});
