import type { NameKind } from './links';

export interface TextPart {
  text: string;
  /** Set where the text names something. */
  named?: { kind: NameKind; name: string };
}

/** A client id may run to 32,767 characters. Names that differ mostly do so at an end. */
export const shortName = (name: string): string => name.replace(/^(.{60}).{2,}(.{24})$/su, '$1…$2');

/** The same for names that stand bare in a sentence. */
export const shortenWords = (text: string): string => text.replace(/\S{120,}/gu, shortName);

const QUOTED = /\b(client|user|topic|group) “([^”]+)”/.source;
const BROKERS = /\bbrokers? \d+(?:(?:, | and )\d+\b(?! more|%|\.\d))*/.source;
const MENTION = new RegExp(`${QUOTED}|“[^”]*”|(${BROKERS})`, 'gi');

/** Splits a sentence of the diagnosis around its names, as in `client “web” on brokers 1 and 2`. */
export function splitMentions(sentence: string): TextPart[] {
  const parts: TextPart[] = [];
  let done = 0;
  const add = (start: number, text: string, kind: NameKind, name = text) => {
    parts.push({ text: sentence.slice(done, start) }, { text, named: { kind, name } });
    done = start + text.length;
  };
  for (const { index, 1: noun, 2: name, 3: brokers } of sentence.matchAll(MENTION)) {
    if (noun && name) add(index + noun.length + 2, name, noun.toLowerCase() as NameKind);
    // After the singular, a further number belongs to the next clause.
    const [one, id] = /^broker (\d+)/i.exec(brokers ?? '') ?? [];
    if (one) add(index, one, 'broker', id);
    else
      for (const each of brokers?.matchAll(/\d+/g) ?? [])
        add(index + each.index, each[0], 'broker');
  }
  return [...parts, { text: sentence.slice(done) }].filter(({ text }) => text);
}
