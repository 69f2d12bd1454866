import { isNoteFor } from '@/lib/model/note';
import type { Store } from '@/lib/store/store';

export const noteReads = (store: Store, memberOf: string[]): Pick<Store, 'notes' | 'note'> => ({
  notes: async (...args) => (await store.notes(...args)).filter((one) => isNoteFor(one, memberOf)),
  note: (...args) =>
    store.note(...args).then((one) => (one && isNoteFor(one, memberOf) ? one : null)),
});
