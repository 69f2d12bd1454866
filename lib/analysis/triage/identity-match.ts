import type { ClientIdentity } from '@/lib/model/quota';
import type { TriageQuestion } from '@/lib/model/triage';

/** `maybe` is a series whose tags do not include the kind of name that was asked about. */
export type Relation = 'own' | 'maybe' | 'other';

export function relationOf(tags: Partial<ClientIdentity>, question: TriageQuestion): Relation {
  const compared = [
    [tags.clientId, question.client],
    [tags.user, question.user],
  ].filter(([tag, asked]) => typeof tag === 'string' && asked !== undefined);
  if (compared.length === 0) return 'maybe';
  return compared.every(([tag, asked]) => tag === asked) ? 'own' : 'other';
}
