import { formatNumber } from '@/lib/model/units';
import type { Part, Tense, Words } from '@/lib/model/words';

type Quantity = Extract<Part, { kind: 'quantity' }>;

export const partsOf = (words: Words): Part[] =>
  typeof words === 'string' ? [words] : words.parts;

/** Adjacent texts become one. */
function append(parts: Part[], words: Words): void {
  for (const part of partsOf(words)) {
    const last = parts.at(-1);
    if (typeof part === 'string' && typeof last === 'string') parts[parts.length - 1] = last + part;
    else if (part !== '') parts.push(part);
  }
}

/** Words that name nothing come out as a string, so empty words are falsy. */
const wordsOf = (parts: Part[]): Words =>
  parts.every((part) => typeof part === 'string') ? parts.join('') : { parts };

export function joined(items: readonly Words[], separator = ''): Words {
  const parts: Part[] = [];
  items.forEach((item, index) => {
    if (index > 0) append(parts, separator);
    append(parts, item);
  });
  return wordsOf(parts);
}

/** A template whose values keep their parts. A list of groups calls it for every partition. */
export function say(texts: TemplateStringsArray, ...values: (Words | number)[]): Words {
  const parts: Part[] = [];
  texts.forEach((text, index) => {
    const value = values[index] ?? '';
    append(parts, text);
    append(parts, typeof value === 'number' ? String(value) : value);
  });
  return wordsOf(parts);
}

export const quantity = (value: number, unit: Quantity['unit']): Words => ({
  parts: [{ kind: 'quantity', value, unit }],
});

export const time = (at: number): Words => ({ parts: [{ kind: 'time', at }] });

export const verb = (present: string, past: string): Words => ({
  parts: [{ kind: 'verb', present, past }],
});
export const IS = verb('is', 'was');
export const ARE = verb('are', 'were');

/** Fixes the tense. Until then, a verb reads as present. */
export const inTense = (words: Words, tense: Tense): Words =>
  joined(
    partsOf(words).map((part) =>
      typeof part !== 'string' && part.kind === 'verb' ? part[tense] : { parts: [part] },
    ),
  );

/** "a, b, c and 4 more". The items may be only the first few of `count`. */
export function list(
  items: readonly Words[],
  most = 5,
  conjunction = 'and',
  count = items.length,
): Words {
  const shown = items.slice(0, most);
  if (count > shown.length) shown.push(`${formatNumber(count - shown.length)} more`);
  const last = shown.pop() ?? '';
  return shown.length > 0 ? say`${joined(shown, ', ')} ${conjunction} ${last}` : last;
}

/** A name keeps its own case. */
function withInitial(words: Words, change: (letter: string) => string): Words {
  const changed = (text: string) =>
    /^[A-Z]{2}/.test(text) ? text : change(text.charAt(0)) + text.slice(1);
  const [first = '', ...rest] = partsOf(words);
  if (typeof first === 'string') return { parts: [changed(first), ...rest] };
  if (first.kind === 'verb') {
    return {
      parts: [{ ...first, present: changed(first.present), past: changed(first.past) }, ...rest],
    };
  }
  return first.kind === 'broker' && first.noun
    ? { parts: [{ ...first, noun: changed(first.noun) }, ...rest] }
    : words;
}

export const capital = (words: Words): Words => withInitial(words, (first) => first.toUpperCase());

/** A sentence as a part of another: without its capital and its full stop. */
export function clause(sentence: Words): Words {
  const parts = [...partsOf(withInitial(sentence, (first) => first.toLowerCase()))];
  const last = parts.pop() ?? '';
  return { parts: [...parts, typeof last === 'string' ? last.replace(/\.$/, '') : last] };
}
