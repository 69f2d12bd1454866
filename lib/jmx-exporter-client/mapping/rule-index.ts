import { escapeRegExp, uniq, uniqBy } from 'es-toolkit';
import {
  CLIENT_SHAPES,
  type ClientShape,
  clientShapeOf,
  type ExporterRules,
} from '@/lib/model/exporter-rules';
import type { Metric } from '@/lib/model/mbeans';
import { squash, withoutSuffix } from '../safe-name';
import { isTimedRequest, type Keys } from '../tags';
import { applyRules, type Exported } from './apply-rules';
import {
  type BeanAttribute,
  beanOf,
  keyPairsIn,
  keysText,
  namesAttribute,
  parseBeanText,
  plainKeys,
} from './bean-text';
import { type Bean, BEANS, keyOfTag } from './beans';
import { objectNameKeys, probesOf, STAND_IN } from './probes';
import { meaningsOf, type Trace } from './trace';

/** The series that the rules make of a probe. With its stand-ins left open, it describes many. */
interface Template extends Exported {
  probe: BeanAttribute;
  /** Undefined for a neighbour of ours. */
  bean: Bean | undefined;
  labelPatterns: { key: string; pattern: RegExp; standIns: string[] }[];
  /** Some tag is in no label, or only a part of it is. */
  losesTag: boolean;
}

function patternOf(text: string) {
  const parts = text.split(STAND_IN);
  const source = parts.map((part, index) => (index % 2 ? '(.*)' : escapeRegExp(part))).join('');
  return {
    pattern: new RegExp(`^${source}$`, 's'),
    standIns: parts.filter((_, index) => index % 2),
  };
}

function ownBean(probe: BeanAttribute): Bean | undefined {
  const [bean, keys] = [beanOf(probe), new Map(probe.keys)];
  const isRead = !bean?.phase || isTimedRequest(keys.get('request'));
  return isRead &&
    Object.entries(bean?.fixedTags ?? {}).every(([key, value]) => keys.get(key) === value)
    ? bean
    : undefined;
}

function templateOf(probe: BeanAttribute, exported: Exported): Template {
  const labelPatterns = [...exported.labels].map(([key, value]) => ({ key, ...patternOf(value) }));
  const kept = labelPatterns.flatMap(({ standIns }) => standIns);
  const standIns = probe.keys.flatMap(([, value]) => STAND_IN.exec(value)?.[0] ?? []);
  return {
    ...exported,
    probe,
    bean: ownBean(probe),
    labelPatterns,
    losesTag: standIns.some((each) => !kept.includes(each)),
  };
}

/** The probe with the values that these labels have in place of its stand-ins, if they fit. */
function fill({ probe, labelPatterns }: Template, labels: Keys): BeanAttribute | undefined {
  const values = new Map<string, string>();
  for (const { key, pattern, standIns } of labelPatterns) {
    const match = labels.has(key) && pattern.exec(labels.get(key) ?? '');
    if (!match) return undefined;
    standIns.forEach((standIn, index) => values.set(standIn, match[index + 1] ?? ''));
  }
  const filled = (value: string) =>
    value.replace(STAND_IN, (standIn) => values.get(standIn) ?? standIn);
  return { ...probe, keys: probe.keys.map(([key, value]) => [key, filled(value)]) };
}

const hasAll = (labels: Keys, wanted: Keys) =>
  [...wanted].every(([key, value]) => labels.get(key) === value);

const PLAIN_VALUE = /^[\w%. \t-]*$/;
const isOdd = ({ keys }: BeanAttribute) => keys.some(([, value]) => !PLAIN_VALUE.test(value));

function traceOf(
  { bean, factor }: Template,
  filled: BeanAttribute,
  rest?: Partial<Trace>,
): Trace[] {
  if (!bean || factor === null) return [];
  const attribute = squash(filled.attribute);
  return [
    {
      bean,
      keys: plainKeys(filled),
      attribute,
      by: 'rule-file',
      basis: 'stated',
      factor: 1 / factor,
      ...rest,
    },
  ];
}

/** A rule file, applied to the MBeans that Brakelight reads, and turned round. */
export class RuleIndex {
  /** The names that each metric is exported under, with its tags whole. */
  readonly namesOf = new Map<Metric, Set<string>>();
  /** Metrics of which some series get a name that cannot be known beforehand. */
  readonly foldedInNames = new Set<Metric>();
  private readonly clientShapes = new Set<string>();
  private readonly byName = new Map<string, Template[]>();
  private readonly open: { pattern: RegExp; template: Template }[] = [];

  constructor(readonly file: ExporterRules) {
    for (const probe of BEANS.flatMap(probesOf)) {
      const exported = applyRules(file, probe);
      if (exported) this.add(templateOf(probe, exported));
    }
  }

  private add(template: Template): void {
    const names = uniq(template.names);
    const isOpen = STAND_IN.test(template.names[0]);
    for (const name of names) {
      if (isOpen) this.open.push({ pattern: patternOf(name).pattern, template });
      else this.byName.set(name, [...(this.byName.get(name) ?? []), template]);
    }
    for (const { way, tags } of traceOf(template, template.probe).flatMap((trace) =>
      meaningsOf(trace, true),
    )) {
      if (isOpen) this.foldedInNames.add(way.metric);
      const isNoClients =
        template.bean?.tags.includes('clientId') &&
        !way.metric.endsWith('Muted') &&
        !tags.user &&
        !tags.clientId;
      if (template.losesTag || isNoClients) continue;
      this.clientShapes.add(way.metric + clientShapeOf(tags));
      this.namesOf.set(
        way.metric,
        new Set([...(this.namesOf.get(way.metric) ?? []), ...(isOpen ? [] : names)]),
      );
    }
  }

  /** The kinds of client for which the rules give no whole series of this metric. */
  unseenClients(metric: Metric): ClientShape[] {
    return CLIENT_SHAPES.filter((shape) => !this.clientShapes.has(metric + shape));
  }

  private templatesOf(name: string): Template[] {
    const exact = this.byName.get(name);
    if (exact) return exact;
    return uniq(
      this.open.filter(({ pattern }) => pattern.test(name)).map(({ template }) => template),
    );
  }

  /** Whether the rules give this attribute these very labels. */
  private gives(bean: BeanAttribute, labels: Keys): boolean {
    const own = applyRules(this.file, bean)?.labels;
    return own !== undefined && hasAll(labels, own);
  }

  /** The trace, made sure, if the rules give its attribute this name and these labels. */
  confirm(trace: Trace, name: string, labels: Keys): Trace | undefined {
    const { bean, keys } = trace;
    const attribute = bean.reads.get(trace.attribute)?.[0]?.attribute;
    const tags = bean.tags
      .map(keyOfTag)
      .map((key): [string, string] => [key, keys.get(squash(key)) ?? '']);
    const all =
      parseBeanText(labels.get('objectname') ?? '')?.keys ??
      objectNameKeys(
        bean,
        tags.filter(([, value]) => value),
      );
    const exported = attribute
      ? applyRules(this.file, { domain: bean.domain, keys: all, attribute })
      : undefined;
    if (!exported?.factor || withoutSuffix(exported.names[0]) !== withoutSuffix(name))
      return undefined;
    if (!trace.doubt && !hasAll(labels, exported.labels)) return undefined;
    const doubt = trace.doubt === 'folded' ? trace.doubt : undefined;
    return { ...trace, by: 'rule-file', basis: 'stated', factor: 1 / exported.factor, doubt };
  }

  /**
   * Undefined if the rules give this name to none of our beans. The tracer gives undefined for
   * labels that they do not give. `isRefuted`: HELP names an attribute that they name otherwise.
   */
  familyOf(name: string, help: BeanAttribute | undefined) {
    const templates = this.templatesOf(name);
    if (!templates.some(({ bean }) => bean)) return undefined;
    const isRead = ({ bean, probe }: Template) => bean?.reads.has(squash(probe.attribute));
    const described = help && beanOf(help);
    const ofDescribed = templates.filter(({ probe }) => described && beanOf(probe) === described);
    const isRefuted =
      help !== undefined &&
      described !== undefined &&
      (described.kind !== 'plain' || described.reads.has(squash(help.attribute))) &&
      !ofDescribed.some(({ probe }) => namesAttribute(help, probe.attribute));
    const ownKeys = uniq(templates.flatMap(({ labels }) => [...labels.keys()]));

    const trace = (labels: Keys): Trace[] | undefined => {
      const count = ownKeys.filter((key) => labels.has(key)).length;
      const fits = templates.flatMap((template) => {
        const filled = template.labels.size === count && fill(template, labels);
        return filled ? [{ template, filled }] : [];
      });
      if (fits.length === 0) return undefined;
      // Of attributes that get one series, exporter 0.x keeps the first, which HELP names.
      const told = fits.filter(({ filled }) => help && namesAttribute(help, filled.attribute));
      const left = uniqBy(told.length > 0 ? told : fits, ({ filled }) =>
        [filled.attribute, filled.keys.toSorted()].join(),
      );
      return this.choose(left, labels);
    };
    return { trace, isRefuted, isWanted: templates.some(isRead) };
  }

  private choose(fits: { template: Template; filled: BeanAttribute }[], labels: Keys): Trace[] {
    const doubted = (doubt: Trace['doubt'], spoils = false) =>
      fits.flatMap(({ template, filled }) => traceOf(template, filled, { doubt, spoils }));
    if (fits.some(({ template }) => template.losesTag)) return doubted('folded', true);
    // A greedy label can hold further keys, which only the whole object name shows.
    const beans = fits.map(({ template, filled }) => ({
      template,
      filled: isOdd(filled) ? { ...filled, keys: keyPairsIn(keysText(filled.keys)) } : filled,
      isSure: !isOdd(filled),
    }));
    const real = uniqBy(
      beans.filter(({ filled, isSure }) => isSure || this.gives(filled, labels)),
      ({ filled }) => [filled.attribute, filled.keys].join(),
    );
    const [only] = real;
    if (!only) return doubted('folded', true);
    return real.length > 1 ? doubted('ambiguous') : traceOf(only.template, only.filled);
  }
}
