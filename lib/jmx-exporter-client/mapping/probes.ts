import { uniq } from 'es-toolkit';
import { MBEANS } from '@/lib/model/mbeans';
import { REQUEST_TYPES } from '@/lib/model/requests';
import type { TagName } from '@/lib/model/signal-row';
import type { BeanAttribute } from './bean-text';
import { ATTRIBUTES, type Bean, COLLECTORS, keyOfTag } from './beans';

/** Each stands for any value of its tag, and looks enough like one to pass a rule's pattern. */
const STAND_INS: Partial<Record<TagName, string>> = {
  user: 'zquser',
  clientId: 'zqclient',
  topic: 'zqtopic',
  request: 'Zqrequest',
  error: 'ZQERROR',
  listener: 'ZQLISTENER',
  collector: 'Zqcollector',
  logDirectory: '"zqdirectory"',
  version: '9731',
  networkProcessor: '9732',
  id: '9733',
  ip: '97.34.97.35',
};
/** Added in a second probe, to find the rules that keep only a part of a name. */
const PUNCTUATED = '.zq-9736';
const FREE_TEXT: TagName[] = ['user', 'clientId', 'topic'];

/** Finds a stand-in, a part of one or a sample value, wherever a rule has put it. */
export const STAND_IN =
  /(zq(?:user|client|topic|request|error|listener|collector|directory)(?:[._]zq[-_]9736)?|zq|973\d|9741(?:[._]5)?|97[._]34[._]97[._]35)/i;

type Pairs = BeanAttribute['keys'];

/** The keys of a bean with these tags, in Kafka's order. */
export function objectNameKeys({ type, name, fixedTags }: Bean, tags: Pairs): Pairs {
  return [
    ['type', type],
    ...(name ? ([['name', name]] satisfies Pairs) : []),
    ...Object.entries(fixedTags),
    ...tags,
  ];
}

function tagSets(bean: Bean, tags: readonly TagName[]): Pairs[] {
  const valuesOf = (tag: TagName): (string | undefined)[] => {
    const standIn = STAND_INS[tag] ?? '';
    if (FREE_TEXT.includes(tag)) return [undefined, standIn, standIn + PUNCTUATED];
    if (tag === 'request' && bean.phase) return [...REQUEST_TYPES, 'Metadata'];
    return tag === 'collector' ? [...COLLECTORS, standIn] : [standIn];
  };
  return tags
    .filter((tag) => tag !== 'phase')
    .reduce<Pairs[]>(
      (sets, tag) =>
        sets.flatMap((set) =>
          valuesOf(tag).map((value): Pairs => (value ? [...set, [keyOfTag(tag), value]] : set)),
        ),
      [[]],
    );
}

/** Every attribute of the bean in every shape that it takes, and neighbours that a rule might mix with it. */
export function probesOf(bean: Bean): BeanAttribute[] {
  const reads = [...bean.reads.values()].flat().filter(({ form }) => form === 'value');
  const isTimer = bean.kind === 'histogram' && !bean.phase;
  const unread = ATTRIBUTES[bean.kind].filter(
    (each) => bean.kind === 'meter' || isTimer || !each.endsWith('Rate'),
  );
  return reads.flatMap(({ metric, attribute: own }, index) => {
    const shapes = tagSets(bean, MBEANS[metric].tags).map((tags) => objectNameKeys(bean, tags));
    const [first = []] = shapes;
    const changed = (key: string): Pairs =>
      first.map(([each, value]) => [each, each === key ? 'Other' : value]);
    const neighbours = [...(bean.name ? ['name'] : []), ...Object.keys(bean.fixedTags)].map(
      changed,
    );
    // JVMs differ in the order of a collector's keys.
    const reversed = metric === 'gcMillis' ? shapes.map((keys) => keys.toReversed()) : [];
    const others =
      index === 0 ? unread.filter((each) => !reads.some((read) => read.attribute === each)) : [];
    const twin =
      bean.kind === 'plain' ? own.replace(/-total$/, '-rate').replace(/^Heap/, 'NonHeap') : own;
    return [...shapes, ...reversed, ...neighbours].flatMap((keys) =>
      uniq([own, twin, ...others]).map((attribute) => ({ domain: bean.domain, keys, attribute })),
    );
  });
}
