import { MBEANS, type Metric } from '@/lib/model/mbeans';
import type { Doubt, MappedBy, Tags } from '@/lib/model/scrape';
import { type Keys, plainKey, tagsOf } from '../tags';
import type { Bean, Form } from './beans';

/**
 * What a reading rests on, best first. `stated`: the bean and attribute are spelled out. `help`:
 * only the HELP line, which is about the family's first series, names the bean. `bare`: nothing
 * names the attribute, and rule files mostly leave out `Count`. `agent`: it is no MBean's.
 */
export const BASES = ['stated', 'help', 'bare', 'agent'] as const;

/** How series give a metric. Equal ones are one object. */
export interface Way {
  metric: Metric;
  form: Form;
  by: MappedBy;
  basis: (typeof BASES)[number];
  /** Turns the value into the MBean's unit. */
  factor: number;
  /** It holds only in a family that has, or lacks, series with a quantile. */
  ifQuantiles?: boolean;
  doubt?: Doubt['reason'];
  /** The doubted series surely holds a part of the metric, so the others are not all of it. */
  spoils?: boolean;
}

/** The way back from a series to an MBean's attribute. */
export interface Trace extends Omit<Way, 'metric' | 'form' | 'factor'> {
  bean: Bean;
  /** Squashed. */
  attribute: string;
  keys: Keys;
  factor?: number;
  /** Labels that nothing explains, and that may hold a tag. */
  strays?: string[];
}

export interface Meaning {
  way: Way;
  tags: Tags;
  /** Equal for equal tags. */
  key: string;
  strays: string[] | undefined;
}

const ways = new Map<string, Way>();

export function meaning(way: Way, tags: Tags, strays?: string[]): Meaning {
  const id = JSON.stringify(way);
  if (!ways.has(id)) ways.set(id, way);
  return { way: ways.get(id) ?? way, tags, key: JSON.stringify(tags), strays };
}

const QUOTED_WHOLE = /^"(?:[^"\\]|\\.)*"$/s;
/** One end of JMX's quotes, or its escapes without them. Any other quote is a part of the name. */
const PIECE_OF_QUOTED = /^"|\\"|^[^"]*"$/;
const isCut = (value = '') => PIECE_OF_QUOTED.test(value) && !QUOTED_WHOLE.test(value);

/** `quoted`: values are as in object names. */
export function meaningsOf(trace: Trace, quoted: boolean): Meaning[] {
  const { bean, keys, by, basis, ifQuantiles, factor = 1, strays } = trace;
  const reads = bean.reads.get(trace.attribute) ?? [];
  const has = (tag: string) => keys.has(plainKey(tag));
  // One attribute serves both a listener's bean and an address's.
  const fitting = reads.filter(({ metric }) => MBEANS[metric].tags.every(has));
  return (fitting.length > 0 ? fitting : reads).flatMap(({ metric, form }) => {
    const way = { metric, form, by, basis, factor, ifQuantiles };
    if (trace.doubt) return meaning({ ...way, doubt: trace.doubt, spoils: trace.spoils }, {});
    if (has('topic') && !bean.tags.includes('topic')) return [];
    const tags = tagsOf(metric, keys, { phase: bean.phase }, quoted);
    if (!tags && bean.phase && has('request')) return [];
    const isMangled = quoted && (isCut(keys.get('clientid')) || isCut(keys.get('user')));
    // Of the beans that differ only in a lost tag, exporter 0.x shows one, without a word.
    const lacksVersion = bean.tags.includes('version') && !has('version');
    if (tags && !isMangled && !lacksVersion) return meaning(way, tags, strays);
    return meaning(
      { ...way, doubt: 'folded', spoils: isMangled },
      { request: keys.get('request') },
    );
  });
}
