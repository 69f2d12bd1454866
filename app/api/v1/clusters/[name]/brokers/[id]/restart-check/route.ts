import { z } from 'zod';
import { defineClusterRoute } from '@/app/api/_lib/define-route';
import { isoTime, words } from '@/lib/answer/reply-schemas';
import { InputError } from '@/lib/model/input-error';
import { RESTART_EFFECTS, RESTART_REASON_KINDS } from '@/lib/model/restart';
import { loadRestartCheck } from '@/lib/queries/restart-check';

export const GET = defineClusterRoute({
  summary: 'Whether a broker can be restarted now, as of the last poll and whatever the range',
  isUnshared: true,
  reply: z.object({
    safe: z.boolean().nullable().describe('Null if it cannot tell.'),
    asOf: isoTime.nullable().describe('The last poll.'),
    summary: words,
    reasons: z.array(
      z.object({
        kind: z.enum(RESTART_REASON_KINDS),
        effect: z.enum(RESTART_EFFECTS).describe('A warning or a note leaves `safe` true.'),
        summary: words,
        topics: z.array(z.string()),
      }),
    ),
  }),
  async load(scope) {
    const { id = '' } = scope.params;
    if (/^\d{1,10}$/.test(id)) return loadRestartCheck(scope, Number(id));
    throw new InputError(
      'unknown-broker',
      `There is no broker “${id.slice(0, 20)}”. A broker’s id is a whole number.`,
    );
  },
});
