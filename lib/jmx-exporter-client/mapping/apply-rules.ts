// What the Prometheus JMX exporter makes of an attribute, after its JmxCollector.
import { escapeRegExp, memoize } from 'es-toolkit';
import type { ExporterRule, ExporterRules } from '@/lib/model/exporter-rules';
import { safeName, withoutSuffix } from '../safe-name';
import { type Keys, plainKey } from '../tags';
import { type BeanAttribute, keyPairsIn, keysText } from './bean-text';

export interface Exported {
  /** As exporter 0.x and 1.x spell it. */
  names: [string, string];
  labels: Keys;
  /** The series' value divided by the attribute's. Null if it does not follow from that. */
  factor: number | null;
}

const DEFAULT_RULE: ExporterRule = {
  labels: [],
  valueFactor: 1,
  attrNameSnakeCase: false,
  cache: false,
  isCounter: false,
};

const glob = memoize(
  (pattern: string) =>
    new RegExp(`^${escapeRegExp(pattern).replaceAll('\\*', '.*').replaceAll('\\?', '.')}$`, 's'),
);

export function isNamedBy(pattern: string, { domain, keys }: BeanAttribute): boolean {
  const [, wantedDomain = '', list = '*'] = /^([^:]*)(?::(.*))?$/s.exec(pattern) ?? [];
  const isOpen = /(^|,)\s*\*(,|$)/.test(list);
  const [wanted, own] = [keyPairsIn(list), new Map(keys)];
  return (
    glob(wantedDomain || '*').test(domain) &&
    (isOpen || wanted.length === keys.length) &&
    wanted.every(([key, value]) => own.has(key) && glob(value).test(own.get(key) ?? ''))
  );
}

export function isScraped(file: ExporterRules, bean: BeanAttribute): boolean {
  const names = (pattern: string) => isNamedBy(pattern, bean);
  const [attribute = ''] = bean.attribute.split('.');
  const listed = (lists: Record<string, string[]>) =>
    Object.entries(lists).find(([name]) => !name.includes('*') && names(name))?.[1];
  return (
    (file.include?.patterns.some(names) ?? true) &&
    !file.exclude?.patterns.some(names) &&
    (listed(file.includeAttributes)?.includes(attribute) ?? true) &&
    !listed(file.excludeAttributes)?.includes(attribute)
  );
}

/** Java's `Matcher.replaceAll`, in which `$12` is group 12 only if there is one. */
function expand(template: string, match: RegExpExecArray | undefined): string {
  return template.replace(
    /\\(.)|\$\{(\w+)\}|\$(\d+)/gs,
    (_, escaped?: string, named?: string, digits = '') => {
      if (escaped !== undefined) return escaped;
      if (named) return match?.groups?.[named] ?? '';
      const all = String(digits);
      let length = all.length;
      while (length > 1 && Number(all.slice(0, length)) >= (match?.length ?? 0)) length--;
      return (match?.[Number(all.slice(0, length))] ?? '') + all.slice(length);
    },
  );
}

const snakeCase = (name: string) => name.replace(/(?<=[^A-Z_])(?=[A-Z])/g, '_').toLowerCase();

function labelsOf(
  rule: ExporterRule,
  bean: BeanAttribute,
  match: RegExpExecArray | undefined,
): Keys {
  const pairs = rule.name
    ? rule.labels.map(([key, value]) => [expand(key, match), expand(value, match)] as const)
    : bean.keys.slice(1);
  return new Map(
    pairs
      .filter(([key, value]) => key && value)
      .map(([key, value]) => [plainKey(safeName(key)), value]),
  );
}

/** The first rule that matches decides. Undefined if the attribute is not exported. */
export function applyRules(file: ExporterRules, bean: BeanAttribute): Exported | undefined {
  if (!isScraped(file, bean)) return undefined;
  const composite = bean.attribute.split('.');
  const last = composite.pop() ?? '';
  const head = `${bean.domain}<${keysText(bean.keys)}><${composite.join(', ')}>`;
  // A rule may take its value from the text, and then must take all of it.
  const isWhole =
    /^Count$|^[A-Z]\w+Time$|\./.test(bean.attribute) ||
    (last === 'Value' && !/Percent|Rate/.test(head));
  const sample = isWhole ? 9741 : 9741.5;
  for (const rule of file.rules ?? [DEFAULT_RULE]) {
    const attribute = rule.attrNameSnakeCase ? snakeCase(last) : last;
    const match = rule.pattern?.exec(`${head}${attribute}: ${rule.cache ? '<cache>' : sample}`);
    if (match === null) continue;
    const byDefault = [bean.domain, bean.keys[0]?.[1], ...composite, attribute].join('_');
    const written = safeName(rule.name === undefined ? byDefault : expand(rule.name, match));
    const name = file.lowercaseOutputName ? written.toLowerCase() : written;
    const value = rule.value === undefined ? sample : Number(expand(rule.value, match));
    if (!name || Number.isNaN(value)) return undefined;
    return {
      names: [name, withoutSuffix(name) + (rule.isCounter ? '_total' : '')],
      labels: labelsOf(rule, bean, match),
      factor: value === sample && rule.valueFactor !== 0 ? rule.valueFactor : null,
    };
  }
  return undefined;
}
