import { squash } from '../safe-name';
import { type Keys, plainKey } from '../tags';
import { type Bean, BEANS } from './beans';

/** One attribute of one MBean, as an exporter sees it. */
export interface BeanAttribute {
  domain: string;
  /** In the order of the object name. Values keep their quotes. */
  keys: [key: string, value: string][];
  /** A part of a composite follows its name and a dot. */
  attribute: string;
}

const KEY = /([^=,: ][^=,:]*)=("(?:[^"\\]|\\.)*"|[^,]*)/gs;

export const keyPairsIn = (text: string): BeanAttribute['keys'] =>
  [...text.matchAll(KEY)].map(([, key = '', value = '']) => [key, value]);

export const keysText = (keys: BeanAttribute['keys']): string =>
  keys.map(([key, value]) => `${key}=${value}`).join(', ');

export const plainKeys = ({ keys }: BeanAttribute): Keys =>
  new Map(keys.map(([key, value]) => [plainKey(key), value]));

/** Reads `kafka.server<type=Produce, client-id=a><>byte-rate`, the text that rules are matched with. */
export function parseBeanText(text: string): BeanAttribute | undefined {
  const [, domain, keys = '', composite, part = ''] =
    /^([\w.]+)<(.*)><([^<>]*)>([\w-]+)$/s.exec(text) ?? [];
  if (!domain) return undefined;
  return { domain, keys: keyPairsIn(keys), attribute: composite ? `${composite}.${part}` : part };
}

/**
 * What a HELP line says of its family's first series, unless a rule gave it another text. Since
 * exporter 0.17 that is only the type, the name and the last part of the attribute.
 */
export function parseHelp(help: string): BeanAttribute | undefined {
  const end = help.trimEnd().slice(-1000);
  const [, domain, name = '', type = '', attribute = ''] =
    /(?:^| )([\w.]+):name=(.*),type=(.*),attribute=([\w-]+)$/.exec(end) ?? [];
  if (!domain) return parseBeanText(/\(([\w.]+<.*)\)$/.exec(end)?.[1] ?? '');
  const keys = Object.entries({ type, name }).filter(([, value]) => value !== 'null');
  return { domain, keys, attribute };
}

/** Ours with this domain, type and name. Its other keys are not looked at. */
export function beanOf(described: BeanAttribute): Bean | undefined {
  const keys = plainKeys(described);
  return BEANS.find(
    ({ domain, type, name, tags }) =>
      domain === described.domain &&
      type === keys.get('type') &&
      (name === keys.get('name') || tags.includes('collector')),
  );
}

/** Stands for HELP's attribute where the series that it is about may be gone. */
export const SOME_PERCENTILE = 'SomePercentile';

/** Whether a HELP line's attribute is this one, of which it may give only the last part. */
export function namesAttribute(help: BeanAttribute, attribute: string): boolean {
  if (help.attribute === SOME_PERCENTILE) return attribute.endsWith('Percentile');
  return [attribute, attribute.replace(/.*\./, '')].some(
    (each) => squash(each) === squash(help.attribute),
  );
}
