import { z } from 'zod';
import { listQuery, listReply } from '@/app/api/_lib/define-list-route';
import { defineRoute } from '@/app/api/_lib/define-route';
import { nextCursor, readCursor } from '@/app/api/_lib/paging';
import { rangeQuery, unreadClusters } from '@/app/api/_lib/schemas';
import { FLEET_INCIDENT_COLUMNS } from '@/app/incidents/columns';
import { parseTimeRange } from '@/lib/model/typed-time';
import { loadFleetIncidents } from '@/lib/queries/fleet/incidents';
import { incident } from '../clusters/[name]/incidents/incident-schema';

const item = z.object({ cluster: z.string(), ...incident.shape });

export const GET = defineRoute({
  summary:
    'All clusters’ incidents in the range: open ones first, then by severity, then the newest',
  query: { ...rangeQuery, ...listQuery },
  reply: z.object({ incidents: z.array(item), nextCursor, unread: unreadClusters }),
  alsoServes: ['text/csv'],
  async load({ query, ...viewer }) {
    const cursor = readCursor(query.cursor, parseTimeRange(query, Date.now()));
    const { incidents, unread } = await loadFleetIncidents(viewer, cursor.range);
    const remarks = unread.map(({ cluster, problem }) => ({ cluster, summary: problem }));
    const list = { rows: incidents, columns: FLEET_INCIDENT_COLUMNS, remarks };
    const reply = listReply({ name: 'incidents', item }, list, query, cursor);
    return reply instanceof Response ? reply : { ...reply, unread };
  },
});
