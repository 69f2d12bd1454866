import { z } from 'zod';
import { HURT_KINDS } from '@/lib/answer/incidents/hurt';
import { harmSummary } from '@/lib/answer/incidents/hurt-words';
import { loadIncident } from '@/lib/queries/incident';
import { loadSurroundings } from '@/lib/queries/incident-context';
import { clusterLinks } from '@/app/_lib/links';
import { defineClusterRoute } from '@/app/api/_lib/define-route';
import { measured, owningTeam } from '@/app/api/_lib/schemas';
import { note } from '../../notes/note-schemas';
import { finding, isoTime, subject, words } from '@/lib/answer/reply-schemas';
import { incident } from '../incident-schema';
import { postMortem } from './post-mortem';

export const GET = defineClusterRoute({
  summary: 'One incident, with its evidence and timeline, whatever the range',
  query: {
    format: z
      .enum(['json', 'markdown'])
      .default('json')
      .describe('`markdown` is for a post-mortem.'),
  },
  reply: incident.extend({
    findings: z.array(finding).describe('One for each cause, with its effects inside.'),
    timeline: z.array(z.object({ at: isoTime, kind: z.string(), summary: words, subject })),
    unrelatedChanges: z.int().describe('The edits of its time that the timeline leaves out.'),
    harm: z.object({
      summary: words,
      hurt: z.array(
        z.object({
          kind: z.enum(HURT_KINDS),
          subject,
          team: owningTeam,
          certain: z
            .boolean()
            .describe('False if it only used what was in trouble, for at most that long.'),
          troubles: z.array(z.string()),
          since: isoTime,
          until: isoTime,
          durationMs: z.number().describe('Without pauses, and without any time out of sight.'),
        }),
      ),
      teams: z.array(z.object({ team: z.string(), certainMs: measured, atMostMs: z.number() })),
      caveats: z.array(words).describe('Where the evidence ends.'),
    }),
    notes: z.array(note),
  }),
  alsoServes: ['text/markdown'],
  load: async (scope) => {
    const loaded = await loadIncident(scope, scope.params.id ?? '');
    if (scope.query.format === 'json') {
      const harm = { ...loaded.harm, summary: harmSummary(loaded.harm) };
      return { ...loaded, harm, findings: loaded.causes };
    }
    const { name } = scope.cluster;
    const url = scope.origin + clusterLinks(name).incident(loaded.id);
    const day = new Date(loaded.openedAt).toISOString().slice(0, 10);
    return new Response(postMortem(name, loaded, await loadSurroundings(scope, loaded), url), {
      headers: {
        'content-type': 'text/markdown; charset=utf-8',
        'content-disposition': `attachment; filename="incident-${day}-${loaded.kind}.md"`,
      },
    });
  },
});
