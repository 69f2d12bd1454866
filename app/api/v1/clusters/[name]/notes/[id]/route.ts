import { z } from 'zod';
import { defineClusterRoute } from '@/app/api/_lib/define-route';
import { deleteNote } from '@/lib/queries/notes';

export const DELETE = defineClusterRoute({
  summary: 'Deletes a note, whatever the range',
  reply: z.object({ id: z.string() }),
  async load(scope) {
    const { id = '' } = scope.params;
    await deleteNote(scope, id);
    return { id };
  },
});
