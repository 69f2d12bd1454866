import { uniq } from 'es-toolkit';
import { QUESTION_KINDS, type QuestionKind } from '@/lib/model/triage';
import { nameShownAs } from './visible-name';

/** Spaces of every kind, and the invisible marks that are copied along with a word. */
const PADDING = /^[\s\p{Cf}]+|[\s\p{Cf}]+$/gu;
/** As sentences name things: `client “checkout”`, perhaps with the comma that followed. */
const QUOTED = /^(?:(?:client|user|topic|group)\s+)?(?:“(.*)”|"(.*)"|'(.*)'|`(.*)`)[.,:;]?$/is;
/** As Kafka's ACLs and logs name a user. */
const PRINCIPAL = /^User:\s*/i;

const unpadded = (text: string) => text.replace(PADDING, '');

function unwrapped(pasted: string, { isUser = false } = {}): string[] {
  const trimmed = unpadded(pasted);
  const unquoted = QUOTED.exec(trimmed)?.slice(1).join('') ?? trimmed;
  const bare = unpadded(unquoted);
  return [pasted, trimmed, unquoted, bare, isUser ? bare.replace(PRINCIPAL, '') : bare];
}

/** What a pasted text may name, from the text as it stands to the barest reading of it, each also with its escapes read. */
export const readingsOf = (pasted: string, options?: { isUser: boolean }): string[] =>
  uniq(unwrapped(pasted, options).flatMap((text) => [text, nameShownAs(text)]));

export const bareName = (pasted: string, options?: { isUser: boolean }): string =>
  unwrapped(pasted, options).at(-1) ?? pasted;

/** For a text that might name anything: the user, if it says that it is one. */
export function userNamedBy(pasted: string): string | undefined {
  const saysUser = /^user\s+[“"]/i.test(unpadded(pasted)) || PRINCIPAL.test(bareName(pasted));
  return saysUser ? bareName(pasted, { isUser: true }) : undefined;
}

/** The kind that a pasted text gives its name, as `topic “orders”` and `User:ann` do. */
export function kindNamedBy(pasted: string): QuestionKind | undefined {
  if (userNamedBy(pasted) !== undefined) return 'user';
  const noun = /^(\w+)\s+[“"'`]/.exec(unpadded(pasted))?.[1]?.toLowerCase();
  return QUESTION_KINDS.find((kind) => kind === noun);
}

type Names = (string | null | undefined)[];

/**
 * The question with its names rid of what was pasted along with them. A name that really has such
 * spaces or quotes is left as it is.
 */
export async function withNamesAsMeant<Question extends object>(
  question: Question,
  knownNames: (kind: QuestionKind) => Names | Promise<Names>,
): Promise<Question> {
  const names: Partial<Record<QuestionKind, string>> = { ...question };
  for (const kind of QUESTION_KINDS) {
    const pasted = names[kind];
    if (pasted === undefined) continue;
    const options = { isUser: kind === 'user' };
    const readings = readingsOf(pasted, options);
    const user = kind === 'client' && !names.user ? userNamedBy(pasted) : undefined;
    if (readings.length === 1 && user === undefined) continue;
    const known = new Set(await knownNames(kind));
    const name = readings.find((reading) => known.has(reading));
    if (name === undefined && user !== undefined) Object.assign(names, { client: undefined, user });
    else names[kind] = name ?? bareName(pasted, options);
  }
  return { ...question, ...names };
}
