import { redirect } from 'next/navigation';
import { questionOf } from '@/app/_lib/question';
import { withQuery, type Query } from '@/app/_lib/search-params';
import { QUESTION_KINDS, type TriageQuestion } from '@/lib/model/triage';
import { questionFor, type NameReadings } from '@/lib/queries/typed-name';

/** The box sends `who`. With `add`, that narrows the present question instead of replacing it. */
export const QUESTION_PARAMETERS = [...QUESTION_KINDS, 'team', 'who', 'add'];

export interface Asked {
  question: TriageQuestion;
  /** Set where the name in the box is of several kinds, or of none. */
  unsure?: NameReadings & { text: string; kept: TriageQuestion };
}

/** The same page and time, for another question. */
export const asking = ({ from, to, at, team }: Query, question: TriageQuestion): string =>
  withQuery('', { from, to, at, team: team || null, ...question }) || '?';

/** A name of just one kind goes to the address that says which. */
export async function askedIn(
  query: Query,
  read: (text: string) => Promise<NameReadings>,
): Promise<Asked> {
  const text = query.who;
  if (!text?.trim()) return { question: questionOf(query) };
  const [kept, readings] = [query.add ? questionOf(query) : {}, await read(text)];
  const question = { ...kept, ...questionFor(text, readings) };
  if (readings.seen.length === 1) redirect(asking(query, question));
  return { question, unsure: { ...readings, text, kept } };
}
