import type { TriageQuestion } from '@/lib/model/triage';
import { visibleName } from '@/lib/text/visible-name';

/** A field that was left empty asks nothing. */
export const questionOf = ({ client, user, topic, group }: TriageQuestion): TriageQuestion => ({
  ...(client && { client }),
  ...(user && { user }),
  ...(topic && { topic }),
  ...(group && { group }),
});

export const describeQuestion = (question: TriageQuestion): string =>
  Object.entries(questionOf(question))
    .map(([kind, name]) => `${kind} “${visibleName(String(name))}”`)
    .join(', ');
