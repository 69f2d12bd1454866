import { memoize } from 'es-toolkit';
import { REQUEST_TYPES } from '@/lib/model/requests';
import type { TagName } from '@/lib/model/signal-row';
import { lowerName, squash } from '../safe-name';
import { type Keys, plainKey } from '../tags';
import { type Bean, BEANS, COLLECTORS } from './beans';
import {
  attributeOfQuantile,
  isTelling,
  spellingsOf,
  Words,
  YAMMER_ATTRIBUTES,
} from './name-words';

/** What a series' name and labels say, if it is taken to come from one bean. */
export interface NameReading {
  bean: Bean;
  /** Undefined if a key that singles the bean out is missing or has another value. */
  keys: Keys | undefined;
  /** They name the bean. */
  hasBean: boolean;
  hasType: boolean;
  /** A label does, so the family may hold other beans too. */
  isBeanInLabel: boolean;
  attribute: string | undefined;
  isAttributeInLabel: boolean;
  /** The parts of the name that mean nothing for this bean. */
  unexplained: string[];
  /** Such a part follows the bean's own words, where a greedy rule leaves its tags. */
  hasTail: boolean;
  /** A tag's key stands in the name, and no label has its value. */
  isFolded: boolean;
  /** Squashed values of the labels that mean nothing for this bean. */
  strays: Keys;
}

const LABELS_OF_TAG: Partial<Record<TagName, string[]>> = {
  user: ['user', 'username', 'principal', 'userprincipal'],
  clientId: ['clientid', 'client'],
  topic: ['topic', 'topicname'],
  request: ['request', 'requesttype'],
  version: ['version', 'apiversion', 'requestversion'],
  networkProcessor: ['networkprocessor', 'processor'],
  collector: ['gc', 'collector', 'name'],
};
const labelsOf = (tag: TagName) => LABELS_OF_TAG[tag] ?? [plainKey(tag)];

const PADDING =
  'kafka|brakelight|jmx|metrics?|quotas?|type|name|total|alltopics|all|broker|gauge|counter|percent|per|sec(ond)?|ond|ms';
const paddingFor = memoize((more: string) => new RegExp(`^(${PADDING}|${more})*$`));
/** Labels that say where the broker runs. */
const PLACE = /^(env(ironment)?|(kafka)?cluster(name|id)?|broker(id)?|job|instance|pod|namespace)$/;
/** As a label's value, these say that the series is no one topic's or client's. */
const WHOLE = /^(all|total|broker|alltopics|labelled)$/;

const SHARED_WORDS = new RegExp(
  [
    ...BEANS.flatMap((bean) => [
      ...spellingsOf(bean).type,
      bean.domain,
      ...Object.entries(bean.fixedTags).flat(),
    ]),
  ]
    .concat(
      ...YAMMER_ATTRIBUTES.keys(),
      ...REQUEST_TYPES,
      'server',
      'network',
      'log',
      'controller',
      'request',
      'topic',
    )
    .map(squash)
    .sort((a, b) => b.length - a.length)
    .concat(PADDING)
    .join('|'),
  'g',
);

/** A quick sieve for `readName`: the beans whose own word is in the name, or all if it may be in a label. */
export function beansWorthTrying(text: string): Bean[] {
  if (text.replace(SHARED_WORDS, '') === '') return BEANS;
  return BEANS.filter((bean) => spellingsOf(bean).own.some((word) => text.includes(word)));
}

/** The same for one series. Under a catch-all rule, a family holds every bean of the broker. */
export function beansNamedIn(beans: Bean[], text: string, labels: Keys): Bean[] {
  if (beans.length < 2) return beans;
  const values = new Set([...labels.values()].map(squash));
  return beans.filter((bean) =>
    spellingsOf(bean).own.some((word) => values.has(word) || text.includes(word)),
  );
}

/** Tags come from labels. One with few values may also be a word of the name or of another label. */
function takeKeys(bean: Bean, words: Words, labels: Keys): Keys | undefined {
  const keys = new Map<string, string>();
  if (labels.has('topic')) keys.set('topic', labels.get('topic') ?? '');
  const wordAmong = (values: readonly string[]) => {
    const word = words.take(values.map(squash));
    return values.find((value) => squash(value) === word);
  };
  for (const tag of bean.tags) {
    const label = labelsOf(tag).find((each) => labels.has(each));
    const few =
      tag === 'collector' ? COLLECTORS : tag === 'request' && bean.phase ? REQUEST_TYPES : [];
    const value = label ? labels.get(label) : wordAmong(few);
    if (label) words.labels.delete(label);
    if (value) keys.set(tag === 'collector' ? 'name' : plainKey(tag), value);
  }
  const isSingledOut = Object.entries(bean.fixedTags).every(([key, value]) => {
    const label = labels.get(plainKey(key));
    return (label ?? value) === value && wordAmong([value]);
  });
  return isSingledOut ? keys : undefined;
}

function takeYammerAttribute(words: Words, labels: Keys, name: string) {
  const quantileLabel = ['quantile', 'percentile'].find((key) => words.labels.delete(key));
  const quantile = labels.get(quantileLabel ?? '');
  const inLabel = quantile
    ? (YAMMER_ATTRIBUTES.get(squash(quantile)) ?? attributeOfQuantile(quantile))
    : YAMMER_ATTRIBUTES.get(words.fromLabel(YAMMER_ATTRIBUTES.keys()) ?? '');
  const inName = YAMMER_ATTRIBUTES.get(words.fromName(YAMMER_ATTRIBUTES.keys()) ?? '');
  return { inLabel, inName: inName ?? (/_total$/i.test(name) ? 'count' : undefined) };
}

/** A rule may put a tag both in the name and in a label. */
export const repeatsInName = (name: string, value: string): boolean =>
  `_${name.toLowerCase()}_`.includes(lowerName('_', value, '_'));

const NO_LABELS: Keys = new Map();

/**
 * `text` is the name, squashed and without its prefix. Without `written`, the name is read for a
 * whole family, whose series may have any of the bean's labels.
 */
export function readName(bean: Bean, name: string, text: string, written?: Keys): NameReading {
  const labels = written ?? NO_LABELS;
  const spellings = spellingsOf(bean);
  const words = new Words(text, labels);
  const tagKeys = bean.tags.map(plainKey);
  for (const key of tagKeys) {
    const value = labels.get(key);
    if (value && repeatsInName(name, value)) words.fromName([key + squash(value)]);
  }
  for (const key of ['topic', ...bean.tags.flatMap(labelsOf)]) words.labels.delete(key);

  const ownInName = words.fromName(spellings.own);
  const ownInLabel = words.fromLabel(ownInName ? [ownInName] : spellings.own);
  const own = ownInName ?? ownInLabel;
  const typeInName = words.fromName(spellings.type);
  const type = words.fromLabel(spellings.type) ?? typeInName;
  const keys = takeKeys(bean, words, labels);
  const { inLabel, inName } = bean.name
    ? takeYammerAttribute(words, labels, name)
    : {
        inName: spellings.attributes.get(ownInName ?? ''),
        inLabel: spellings.attributes.get(ownInLabel ?? ''),
      };

  const domain = squash(bean.domain).replace('kafka', '');
  const labelled = bean.tags
    .filter((tag) => !written || keys?.has(plainKey(tag)))
    .flatMap(labelsOf);
  const mayHaveRanks = written ? inLabel !== undefined : bean.kind === 'histogram';
  const padding = paddingFor(
    [type ? `${domain}|server` : domain, ...Object.keys(bean.fixedTags).map(plainKey), ...labelled]
      .concat(bean.phase ? ['request'] : [], mayHaveRanks ? ['percentiles?', 'quantiles?'] : [])
      .join('|'),
  );
  const parts = words.text.split('|');
  const isUnexplained = (part: string) => !padding.test(part);
  const tail = parts.slice(1).filter(isUnexplained);
  // Our own names always have the type.
  const isBareName =
    bean.name !== undefined &&
    !name.startsWith('brakelight_') &&
    (text.includes(domain) || /^kafka(broker|topic)/.test(text) || isTelling(own ?? ''));
  for (const [key, value] of words.labels) {
    if (PLACE.test(key) || WHOLE.test(value) || value === squash(bean.domain) || value === domain)
      words.labels.delete(key);
  }
  return {
    bean,
    keys,
    hasBean: own !== undefined && (type !== undefined || isBareName),
    hasType: type !== undefined,
    isBeanInLabel: (bean.name !== undefined && !ownInName) || (type !== undefined && !typeInName),
    attribute: inLabel ?? inName,
    isAttributeInLabel: inLabel !== undefined,
    unexplained: parts.filter(isUnexplained),
    hasTail: tail.length > 0 && !isUnexplained(parts[0] ?? ''),
    isFolded:
      !isUnexplained(parts[0] ?? '') &&
      tail.some((part) => tagKeys.some((key) => part.startsWith(key) && part !== key)),
    strays: words.labels,
  };
}
