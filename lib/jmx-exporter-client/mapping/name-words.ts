import { memoize, uniq } from 'es-toolkit';
import { squash } from '../safe-name';
import type { Keys } from '../tags';
import { ATTRIBUTES, type Bean, BEANS } from './beans';

const longestFirst = (words: string[]) => uniq(words).sort((a, b) => b.length - a.length);

/** The ways in which rule files write a bean's parts, squashed. */
export const spellingsOf = memoize(({ type, name = '', reads }: Bean) => {
  const [whole, own] = [squash(type), squash(name)];
  const short = whole.replace(/^kafka(?=.{11})|(?<=.{9})metrics$/, '');
  const attributes = new Map(
    [...reads.keys()].flatMap((each) =>
      [each, each.replace(/total$/, '')].map((word) => [word, each]),
    ),
  );
  return {
    type: longestFirst([whole, short]),
    /** What says what is measured: the bean's name, or without one its attributes. */
    own: longestFirst(
      own ? [own, own.replace(/(persec|percent|ms)$/, '')] : [...attributes.keys()],
    ),
    attributes,
  };
});

const minutes = (word: string, count: number) =>
  [`${word}minuterate`, `${word}minute`, `${count}minuterate`, `${count}minrate`]
    .concat(`m${count}rate`, `rate${count}m`, `${count}mrate`, `${count}min`, `${count}m`)
    .map((spelling) => [spelling, `${word}minuterate`] as const);
const percentile = (rank: number) =>
  [`${rank}percentile`, `percentile${rank}`, `${rank}th`, `p${rank}`].map(
    (spelling) => [spelling, `${rank}thpercentile`] as const,
  );

const YAMMER_WORDS = new Map<string, string>([
  ...[...ATTRIBUTES.histogram, 'Value', 'Sum'].map((each) => [squash(each), squash(each)] as const),
  ...[minutes('one', 1), minutes('five', 5), minutes('fifteen', 15)].flat(),
  ...[50, 75, 95, 98, 99, 999].flatMap(percentile),
  ['median', '50thpercentile'],
  // Over which time, it does not say.
  ['rate', 'rate'],
]);

/** Each spelling of a Yammer metric's attribute, longest first, with the attribute. */
export const YAMMER_ATTRIBUTES = new Map(
  longestFirst([...YAMMER_WORDS.keys()]).map((word) => [word, YAMMER_WORDS.get(word) ?? word]),
);

/** `0.99`, `99` and `p99` all give `99thpercentile`. */
export function attributeOfQuantile(quantile: string): string {
  const digits = /^0\.\d+$/.test(quantile) ? quantile.slice(2) : quantile.replace(/\D/g, '');
  return `${digits.replace(/0+$/, '').padEnd(2, '0')}thpercentile`;
}

const TYPES = uniq(BEANS.flatMap((bean) => spellingsOf(bean).type));
/** `Produce` or `Memory` could be anybody's word; `ReplicaManager` is Kafka's. */
export const isTelling = (word: string): boolean => word.length > 11;
const STARTS = [
  /kafka(server|network|log|controller)|javalang/,
  /kafka|brakelight/,
  new RegExp(TYPES.filter(isTelling).join('|')),
  // All that such a name says may be in its labels.
  /^jmx/,
];

/** The squashed name without a prefix of the user's own. Undefined if it has no word of Kafka's. */
export function withoutPrefix(name: string): string | undefined {
  const text = squash(name);
  const start = STARTS.map((pattern) => text.search(pattern)).find((at) => at >= 0);
  return start === undefined ? undefined : text.slice(start);
}

/** The words of a series' name and labels. Each that is understood is taken out. */
export class Words {
  /** A bar stands where a word was. */
  text: string;
  /** Squashed values of the labels that are not yet understood. */
  readonly labels: Map<string, string>;

  constructor(text: string, labels: Keys) {
    this.text = text;
    this.labels = new Map([...labels].map(([key, value]) => [key, squash(value)]));
  }

  fromName(spellings: Iterable<string>): string | undefined {
    for (const word of spellings) {
      const at = this.text.lastIndexOf(word);
      if (at < 0) continue;
      this.text = `${this.text.slice(0, at)}|${this.text.slice(at + word.length)}`;
      return word;
    }
    return undefined;
  }

  fromLabel(spellings: Iterable<string>): string | undefined {
    if (this.labels.size === 0) return undefined;
    for (const word of spellings) {
      for (const [key, value] of this.labels)
        if (value === word && this.labels.delete(key)) return word;
    }
    return undefined;
  }

  /** From the name, a label or both. */
  take(spellings: string[]): string | undefined {
    const inName = this.fromName(spellings);
    return this.fromLabel(inName ? [inName] : spellings) ?? inName;
  }
}
