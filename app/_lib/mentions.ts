import type { Named } from './links';

export interface TextPart {
  text: string;
  /** Set where the text names something. */
  named?: Named;
}

const QUOTED = /“([^”]+)”/g;
const NUMBER = /(\d+)\b(?! more|%|[.,]\d)/g;
const PARTITION = /([\w.-]{1,249}-\d+)\b/g;

/** How each kind of name is written after its noun. */
const FORMS = {
  client: QUOTED,
  user: QUOTED,
  topic: QUOTED,
  group: QUOTED,
  broker: NUMBER,
  partition: PARTITION,
};

/** After a singular, a further name belongs to the next clause. */
const phraseOf = ([noun, { source }]: [string, RegExp]) =>
  `${noun} ${source}|${noun}s ${source}(?:(?:, | and )${source})*`;

// Other quotations are matched only to be skipped: they hold outside text.
const PHRASE = new RegExp(`\\b(?:${Object.entries(FORMS).map(phraseOf).join('|')})|“[^”]*”`, 'gi');
const NOUN = new RegExp(`^(${Object.keys(FORMS).join('|')})(s?)`, 'i');

/** Splits a sentence of the diagnosis around its names, as in `client “web” on brokers 1 and 2`. */
export function splitMentions(sentence: string): TextPart[] {
  const parts: TextPart[] = [];
  let done = 0;
  function add(start: number, text: string, named: Named) {
    parts.push({ text: sentence.slice(done, start) }, { text, named });
    done = start + text.length;
  }
  for (const { 0: phrase, index } of sentence.matchAll(PHRASE)) {
    const [, noun, plural] = NOUN.exec(phrase) ?? [];
    if (!noun) continue;
    const kind = noun.toLowerCase() as keyof typeof FORMS;
    for (const { 0: written, 1: name = '', index: offset } of phrase.matchAll(FORMS[kind])) {
      // A lone digit is hard to hit, so its noun is part of the link.
      if (kind === 'broker' && !plural) add(index, phrase, { kind, name });
      else add(index + offset + Number(written !== name), name, { kind, name });
    }
  }
  return [...parts, { text: sentence.slice(done) }].filter(({ text }) => text);
}
