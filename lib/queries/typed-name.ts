import { isEqual, uniqWith } from 'es-toolkit';
import { QUESTION_KINDS, type QuestionKind, type TriageQuestion } from '@/lib/model/triage';
import { bareName, kindNamedBy } from '@/lib/text/pasted-name';
import { checkName } from './names';
import { withPastedNames } from './pasted-names';
import type { ClusterScope } from './scope';

/** What a name of no stated kind can be. */
export interface NameReadings {
  /** As what it was seen in the range. */
  seen: TriageQuestion[];
  /** The names that it may be a slip for. */
  similar: TriageQuestion[];
}

export async function readTypedName(scope: ClusterScope, text: string): Promise<NameReadings> {
  const stated = kindNamedBy(text);
  async function readAs(kind: QuestionKind): Promise<NameReadings> {
    // A client may really be called `User:ann`.
    const isLiteral = stated !== undefined && stated !== kind;
    const name = isLiteral
      ? text
      : ((await withPastedNames<TriageQuestion>(scope, { [kind]: text }))[kind] ?? text);
    const unseen = await checkName(scope, kind, name);
    return unseen
      ? { seen: [], similar: unseen.similar.map((other) => ({ [kind]: other })) }
      : { seen: [{ [kind]: name }], similar: [] };
  }
  return joinReadings(await Promise.all(QUESTION_KINDS.map(readAs)));
}

export function joinReadings(all: NameReadings[]): NameReadings {
  const joined = (field: keyof NameReadings) => {
    const questions = uniqWith(
      all.flatMap((one) => one[field]),
      isEqual,
    );
    return QUESTION_KINDS.flatMap((kind) => questions.filter((question) => kind in question));
  };
  return { seen: joined('seen'), similar: joined('similar') };
}

/** A name that was not seen is taken for a client id, the one kind that Kafka may not show. */
export function questionFor(text: string, { seen: [first] }: NameReadings): TriageQuestion {
  const kind = kindNamedBy(text) ?? 'client';
  return first ?? { [kind]: bareName(text, { isUser: kind === 'user' }) };
}
