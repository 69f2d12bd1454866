import type { z } from 'zod';
import { defineCreateRoute } from '@/app/api/_lib/define-create-route';
import { defineListRoute } from '@/app/api/_lib/define-list-route';
import { addSilence, loadSilences } from '@/lib/queries/alerts';
import { askedSilence, silence, silenceReply, silenceRequest } from './silence-schemas';

export const GET = defineListRoute({
  summary: 'The silences in effect or yet to start, the first to end first, whatever the range',
  isUnshared: true,
  name: 'silences',
  item: silence,
  load: async (scope) => ({
    rows: (await loadSilences(scope, Date.now())).map((one) => silenceReply(one, Date.now())),
    columns: (['id', 'incidentId', 'broker', 'by', 'reason'] as const).map((key) => ({
      key,
      value: (row: z.input<typeof silence>) => row[key],
    })),
  }),
});

export const POST = defineCreateRoute({
  summary: 'Holds back new alerts, from now or from a given time',
  body: silenceRequest,
  reply: silence,
  async create(viewer, asked) {
    const now = Date.now();
    return silenceReply(await addSilence(viewer, askedSilence(asked, now)), now);
  },
});
