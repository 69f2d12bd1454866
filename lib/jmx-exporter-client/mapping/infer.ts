import { squash } from '../safe-name';
import { isTimedRequest, type Keys, plainKey } from '../tags';
import { type BeanAttribute, beanOf, namesAttribute, parseBeanText, plainKeys } from './bean-text';
import { ATTRIBUTES, type Bean, BEANS } from './beans';
import { spellingsOf, withoutPrefix } from './name-words';
import type { Trace } from './trace';
import {
  beansNamedIn,
  beansWorthTrying,
  type NameReading,
  readName,
  repeatsInName,
} from './trace-name';

/** Traces the series of one family by their labels. */
export type Tracer = (labels: Keys) => Trace[];

/** A unit that no MBean has. The rule probably has a `valueFactor`, which only its file tells. */
const OTHER_UNIT =
  /(?<!per)_(seconds?|secs|minutes|micros\w*|us|[kmg]i?b|(kilo|mega|giga)\w+|bits)(_|$)/i;
/** Labels that say which bean or attribute a series is. */
const DESCRIBES = /^(name|type|attr(ibute)?(name)?|metric(name)?|aggregat\w+|stat(istic)?s?)$/;

const hasClients = ({ tags }: Bean) => tags.includes('clientId');
const isOfKind = ({ kind }: Bean, attribute: string) =>
  ATTRIBUTES[kind].some((each) => squash(each) === attribute);

function traceOf(
  { bean, keys = new Map(), strays }: NameReading,
  attribute: string,
  rest: Partial<Trace>,
): Trace {
  const named = strays.size > 0 ? [...strays.keys()] : undefined;
  return { bean, keys, attribute, by: 'name', basis: 'stated', strays: named, ...rest };
}

/** For a series whose bean is known: its attribute by a label, else by HELP, else by its name. */
function withAttribute(
  reading: NameReading,
  help: BeanAttribute | undefined,
  rest: Partial<Trace> = {},
): Trace[] {
  const { bean, attribute } = reading;
  const trace = (named: string, more?: Partial<Trace>) =>
    traceOf(reading, named, { ...rest, ...more });
  const isDescribed = help && beanOf(help) === bean;
  const by = isDescribed ? 'help' : (rest.by ?? 'name');
  if (attribute && reading.isAttributeInLabel) return [trace(attribute, { by })];
  const told = help && squash(help.attribute);
  if (bean.kind === 'plain') {
    const read = bean.reads.get(attribute ?? '')?.[0];
    if (read && attribute && (!help || namesAttribute(help, read.attribute)))
      return [trace(attribute, { by })];
    return told ? [trace(told, { by: 'help' })] : [];
  }
  const beside = trace('count', { basis: 'bare', ifQuantiles: true });
  if (told && (isDescribed || (!attribute && isOfKind(bean, told)))) {
    // A histogram's count often shares its family with the percentiles, of which one may come first.
    if (!told.endsWith('percentile') || attribute === told) return [trace(told, { by: 'help' })];
    return [trace(told, { by: 'help', ifQuantiles: false }), beside];
  }
  if (bean.kind === 'gauge')
    return !attribute || /^(count|value)$/.test(attribute) ? [trace('value')] : [];
  if (attribute === 'rate') return [trace('count', { doubt: 'ambiguous' })];
  if (attribute) return [trace(attribute)];
  if (bean.kind === 'meter') return [trace('count', { basis: 'bare' })];
  return [beside, trace('count', { ifQuantiles: false, doubt: 'ambiguous' })];
}

/** The bean that HELP names, or its sibling where a label holds the part in which they differ. */
function describedBean(
  name: string,
  help: BeanAttribute,
  labels: Keys,
): { bean?: Bean; label?: string } {
  const keys = plainKeys(help);
  const told = squash(keys.get('name') ?? '');
  // As in `queue_size{queue="Request"}`, the label may hold only the start of the bean's name.
  const startsWith = (own: string, word: string) =>
    own.startsWith(word) &&
    told.endsWith(own.slice(word.length)) &&
    squash(name).endsWith(own.slice(word.length)) &&
    !squash(name).includes(told);
  for (const [label, value] of labels) {
    const word = squash(value);
    if (!word || (told ? /^(topic|request)$/ : /^(user|client|principal)/).test(label)) continue;
    const bean = BEANS.find((each) =>
      told
        ? each.type === keys.get('type') &&
          ([...spellingsOf(each).own, squash(each.phase ?? '')].includes(word) ||
            startsWith(squash(each.name ?? ''), word))
        : hasClients(each) && squash(each.type) === word,
    );
    if (bean?.domain === help.domain) return { bean, label };
  }
  return { bean: beanOf(help) };
}

/** For a name of the user's own making. */
function byHelp(name: string, labels: Keys, help: BeanAttribute): Trace[] {
  const { bean, label } = describedBean(name, help, labels);
  if (!bean) return [];
  const others = new Map([...labels].filter(([key]) => key !== label));
  const reading = readName(bean, name, withoutPrefix(name) ?? squash(name), others);
  if (!reading.keys || [...reading.strays.keys()].some((key) => DESCRIBES.test(key))) return [];
  const lacks = (key: string) =>
    bean.tags.some((tag) => squash(tag) === key) && !reading.keys?.has(key);
  const isFolded =
    [...plainKeys(help).keys()].some((key) => key !== 'name' && lacks(key)) ||
    (lacks('topic') && reading.hasBean && reading.hasTail) ||
    (lacks('clientid') && lacks('user') && !help.attribute.startsWith('queue'));
  const doubt = isFolded ? 'folded' : OTHER_UNIT.test(name) ? 'ambiguous' : undefined;
  // The words of such a name are no guide to its attribute.
  const attribute =
    reading.isAttributeInLabel || reading.attribute === squash(help.attribute)
      ? reading.attribute
      : undefined;
  return withAttribute({ ...reading, attribute }, help, { by: 'help', basis: 'help', doubt });
}

/** Where two series would be alike, exporter 1.x adds a label with the whole bean and attribute. */
function byObjectName(name: string, described: BeanAttribute): Trace[] {
  const [bean, keys] = [beanOf(described), plainKeys(described)];
  const fixed = Object.entries(bean?.fixedTags ?? {});
  if (!bean || fixed.some(([key, value]) => keys.get(squash(key)) !== value)) return [];
  const doubt = OTHER_UNIT.test(name) ? 'ambiguous' : undefined;
  return [
    { bean, keys, attribute: squash(described.attribute), by: 'help', basis: 'stated', doubt },
  ];
}

const ownLength = ({ bean, attribute = '' }: NameReading) => (bean.name ?? attribute).length;

function byName(name: string, readings: NameReading[], help: BeanAttribute | undefined): Trace[] {
  // HELP has the last word on the bean, unless the family holds several.
  const named = readings.filter(
    ({ bean, hasBean, keys, isBeanInLabel }) =>
      hasBean && keys && (!help || isBeanInLabel || beanOf(help) === bean),
  );
  const whole = named.filter(({ unexplained }) => unexplained.length === 0);
  // One bean's name can be the end of another's, or spell another's type and attribute.
  const beats = (one: NameReading, other: NameReading) =>
    one.bean.type === other.bean.type
      ? ownLength(one) > ownLength(other)
      : one.hasType && !other.hasType && other.bean.phase !== undefined;
  const best = whole.filter((one) => !whole.some((other) => beats(other, one)));
  if (best.length > 0) {
    return best.flatMap((each) =>
      withAttribute(each, help, best.length > 1 ? { doubt: 'ambiguous' } : {}),
    );
  }
  const folded = named.filter(
    ({ bean, keys, isFolded, hasTail }) =>
      isFolded || (hasTail && hasClients(bean) && keys?.size === 0 && !/exempt/i.test(name)),
  );
  return folded.flatMap((each) =>
    withAttribute(each, help, { doubt: 'folded', spoils: each.isFolded }),
  );
}

const isOtherRequest = (request: string | undefined) =>
  request !== undefined && !isTimedRequest(request);

const FREE_TAGS = ['user', 'clientId', 'topic'] as const;
const MOST_KINDS = 200;

/** The series of many clients or topics differ only in those tags, so the first is traced for all. */
function oncePerKind(name: string, beans: Bean[], trace: Tracer): Tracer {
  const free = FREE_TAGS.filter((tag) => beans.every(({ tags }) => tags.includes(tag))).map(
    plainKey,
  );
  if (free.length === 0) return trace;
  const known = new Map<string, Trace[]>();
  return (labels) => {
    let kind = '';
    for (const [key, value] of labels)
      kind += free.includes(key) && !repeatsInName(name, value) ? `${key}\0` : `${key}=${value}\0`;
    const traces = known.get(kind) ?? trace(labels);
    if (known.size < MOST_KINDS) known.set(kind, traces);
    return traces.map((each) => {
      const keys = new Map(each.keys);
      for (const key of free) if (labels.has(key)) keys.set(key, labels.get(key) ?? '');
      return { ...each, keys };
    });
  };
}

/** By HELP and by name. Undefined if no series of this family can be one that Brakelight reads. */
export function inferrerFor(name: string, help: BeanAttribute | undefined): Tracer | undefined {
  // A colon marks the result of a recording rule.
  const text = name.includes(':') && !help ? undefined : withoutPrefix(name);
  const beans = (text === undefined ? [] : beansWorthTrying(text)).filter((bean) => {
    const { unexplained, attribute, hasBean, hasTail, isFolded } = readName(bean, name, text ?? '');
    if (bean.name && attribute && attribute !== 'rate' && !bean.reads.has(attribute) && !help) {
      return bean.kind === 'gauge' && attribute === 'count' && unexplained.length === 0;
    }
    return unexplained.length === 0 || (hasBean && (isFolded || (hasTail && hasClients(bean))));
  });
  if (beans.length === 0 && !(help && mayDescribeOurs(name, help))) return undefined;
  if (help && !mayDescribeOurs(name, help) && beans.length === 1) return undefined;
  const mayBe = [...beans, ...(help ? [beanOf(help)] : [])];
  const areAllTimes = mayBe.every((bean) => bean?.phase);
  const traceByName = oncePerKind(name, beans, (labels) => {
    const readings = beansNamedIn(beans, text ?? '', labels).map((bean) =>
      readName(bean, name, text ?? '', labels),
    );
    return byName(name, readings, help);
  });
  return (labels) => {
    // Most series of a busy page are the times of other requests.
    if (areAllTimes && isOtherRequest(labels.get('request'))) return [];
    const exact = parseBeanText(labels.get('objectname') ?? '');
    if (exact) return byObjectName(name, exact);
    const traces = traceByName(labels);
    return traces.length > 0 || !help ? traces : byHelp(name, labels, help);
  };
}

/** False if the name repeats a bean or attribute from HELP that is not read: it holds no other then. */
function mayDescribeOurs(name: string, help: BeanAttribute): boolean {
  if (!/^(kafka\.(server|network|log|controller)|java\.lang)$/.test(help.domain)) return false;
  const [text, bean, keys] = [squash(name), beanOf(help), plainKeys(help)];
  const repeats = (part = '') => text.includes(squash(part).replace(/(persec|percent|total)$/, ''));
  if (!bean) return !repeats(keys.get('name') ?? keys.get('type'));
  const isRead = [...bean.reads.values()]
    .flat()
    .some((read) => namesAttribute(help, read.attribute));
  return isRead || !repeats(help.attribute);
}
