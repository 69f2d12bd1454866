import { groupBy, intersection, uniq } from 'es-toolkit';
import { MBEANS, type Metric } from '@/lib/model/mbeans';
import { sameSeries } from '@/lib/model/readings';
import type { Doubt, Mapping, Tags } from '@/lib/model/scrape';
import { STATUS_NAMES } from '../mapping/fixed-names';
import type { RuleIndex } from '../mapping/rule-index';
import { BASES, type Way } from '../mapping/trace';
import { CLIENT_METRICS, METRICS } from '../metrics';
import { isJmxExporter, isReporter } from './dialect';
import type { Family, Meanings } from './families';
import type { Page } from './page-scanner';
import { inferredParts, keeping, type Part, ruledParts, unquotedParts } from './parts';
import { canBeImplausible } from './plausibility';
import { mismatchOf } from './rule-mismatch';

/** Parts that together give a metric. */
export interface Choice {
  parts: Part[];
  mapping: Mapping;
  /** Those of all its series, part after part. */
  tags: Tags[];
}

export interface MetricPlan {
  metric: Metric;
  /** Ways to read it, best first. The first whose values are plausible is used. */
  choices: Choice[];
  /** Why there is no choice. */
  doubt?: Doubt;
}

/** Which series of a page give which readings. It depends on no value, so it serves many polls. */
export interface ReadingPlan extends Source {
  metrics: MetricPlan[];
  /** The parts whose values are looked at before they are believed. */
  checked: Part[];
  /** Why the page does not fit the rule file. The plan then has no `rules`. */
  mismatch?: string;
}

export interface Source {
  rules?: RuleIndex;
  /** It has every series that the exporter makes, which a Prometheus need not. */
  isWhole: boolean;
}

export type Planner = (page: Page, source: Source) => ReadingPlan;

const MAY_BE_LEFT_OUT = ['user', 'clientId', 'topic'] as const;
const mayHideTag = ({ metric, basis }: Way, tags: Tags) =>
  basis === 'help' ||
  MAY_BE_LEFT_OUT.some((tag) => !tags[tag] && MBEANS[metric].tags.includes(tag));

/** Labels that say nothing of a bean: those on every series, or on one that has no tag to hide. */
function commonLabels(parts: Part[]): Set<string> {
  const common = new Set<string>();
  let onAll: string[] | undefined;
  for (const { way, meanings, hasStrays } of parts) {
    if (way.doubt || way.basis === 'agent') continue;
    if (!hasStrays) {
      onAll = [];
      continue;
    }
    for (const { strays = [], tags } of meanings) {
      if (onAll?.length !== 0) onAll = intersection(onAll ?? strays, strays);
      if (strays.length > 0 && !mayHideTag(way, tags)) {
        for (const label of strays) common.add(label);
      }
    }
  }
  return new Set([...common, ...(onAll ?? [])]);
}

/** Sets apart, as folded, the series that have lost a tag: an unknown label may hold it, or two are alike. */
function withoutFolded(part: Part, common: Set<string>): Part[] {
  const { way } = part;
  if (way.doubt || (part.isDistinct && !part.hasStrays)) return [part];
  const sure = keeping(
    part,
    ({ strays, tags }) => !strays?.some((label) => !common.has(label)) || !mayHideTag(way, tags),
  );
  const { isDistinct } = sure;
  if (sure === part && isDistinct) return [part];
  const spoils = !isDistinct || CLIENT_METRICS.includes(way.metric);
  const folded: Part = { ...part, way: { ...way, doubt: 'folded', spoils } };
  return isDistinct && sure.meanings.length > 0 ? [sure, folded] : [folded];
}

const rankOf = ({ way }: Part) => BASES.indexOf(way.basis) * 2 + Number(way.form === 'sum');

/** Gives each reading once, from the best part that has it. Undefined if two are equally good and may differ. */
function merge(parts: Part[]): Part[] | undefined {
  if (parts.length < 2) return parts;
  const owners = new Map<string, Part>();
  let isContested = false;
  const best = parts.toSorted(
    (a, b) => rankOf(a) - rankOf(b) || a.family.name.localeCompare(b.family.name),
  );
  const merged = best
    // The agent's figure for a collector is no further collector.
    .filter(({ way }) => way.basis !== 'agent' || best[0]?.way.basis === 'agent')
    .map((part) =>
      keeping(part, ({ key }) => {
        const owner = owners.get(key) ?? part;
        owners.set(key, owner);
        isContested ||=
          owner !== part && rankOf(owner) === rankOf(part) && /help|bare/.test(part.way.basis);
        return owner === part;
      }),
    );
  return isContested ? undefined : merged.filter(({ meanings }) => meanings.length > 0);
}

/** Rules that put clients into names make as many names. */
const MOST_NAMES = 8;

function choiceOf(metric: Metric, parts: Part[]): Choice {
  const ways = parts.map(({ way }) => way);
  const by = ways.find((way) => way.by === 'name')?.by ?? ways[0]?.by ?? 'name';
  const names = uniq(parts.map(({ family }) => family.name))
    .sort()
    .slice(0, MOST_NAMES);
  const tags = parts.reduce<Tags[]>(
    (all, part) => (all.length > 0 ? all.concat(part.tags) : part.tags),
    [],
  );
  return {
    parts,
    tags,
    mapping: { metric, names, by, ...(ways[0]?.form === 'rate' && { isOneMinuteRate: true }) },
  };
}

export const hasTags = ({ meanings }: Part): boolean => meanings.some(({ key }) => key !== '{}');
const hasTotal = (parts: Part[]) => parts.some(({ meanings }) => meanings[0]?.key === '{}');

/**
 * A rule that ignores tags gives many beans one series, and exporter 0.x shows any one of them.
 * If that happened to the requests, a meter without a topic need not be the broker's total.
 */
const ignoresTags = ({ way, meanings }: Part) =>
  way.doubt === 'folded' &&
  !way.spoils &&
  way.by !== 'rule-file' &&
  way.basis !== 'help' &&
  MBEANS[way.metric].tags.includes('request') &&
  meanings.every(({ key }) => key === '{}');

function planMetric(metric: Metric, parts: Part[], areTagsIgnored: boolean): MetricPlan {
  const [doubted, sure] = [
    parts.filter(({ way }) => way.doubt),
    parts.filter(({ way }) => !way.doubt),
  ];
  const refuse = (reason: Doubt['reason'], { family }: Part): MetricPlan => ({
    metric,
    choices: [],
    doubt: { metric, names: [family.name], reason },
  });
  // The broker's total is whole without its topics. A list of clients or listeners is not without some of them.
  const { tags } = MBEANS[metric];
  const isList = tags.length > 0 && !tags.includes('topic') && !tags.includes('phase');
  const spoiling = doubted.filter(
    ({ way }) =>
      isList &&
      way.form === 'value' &&
      (way.spoils || !sure.some(hasTags)) &&
      metric !== 'gcMillis',
  );
  const first = (some: Part[]) =>
    some.toSorted((a, b) => a.family.name.localeCompare(b.family.name))[0];
  const spoiler = first(sure.length > 0 ? spoiling : doubted);
  if (spoiler) return refuse(spoiler.way.doubt ?? 'ambiguous', spoiler);

  if (areTagsIgnored && tags.includes('topic') && !parts.some(hasTags))
    return refuse('folded', first(parts) as Part);

  const forms = groupBy(sure, ({ way }) => (way.form === 'rate' ? 'rates' : 'values'));
  const [values = [], rates = []] = [forms.values, forms.rates].map((each = []) => merge(each));
  const choices = (hasTotal(rates) && !hasTotal(values) ? [rates, values] : [values, rates]).filter(
    (choice) => choice.length > 0,
  );
  return choices.length > 0
    ? { metric, choices: choices.map((each) => choiceOf(metric, each)) }
    : refuse('ambiguous', first(sure) as Part);
}

export const planReadings: Planner = (page, { rules, isWhole }) => {
  const families = [...page.keys()];
  const inferred = isReporter(families) ? unquotedParts(page) : inferredParts(page);
  const byRules = rules ? ruledParts(page) : [];
  const mismatch = rules && mismatchOf(page, rules, byRules, isWhole);
  const trusted = mismatch ? undefined : rules;

  // A standalone exporter's own JVM is not the broker's.
  const build = families.find(({ name }) => name === STATUS_NAMES.build);
  const program = build && page.get(build)?.series[0]?.labels?.get('name');
  const isInsideBroker = program?.includes('javaagent') ?? true;
  // A rule may give any attribute a name that OpenTelemetry uses too.
  const hasOwnNames = isJmxExporter(families);
  const all = trusted ? byRules : inferred;
  // Alone, `kafka_server_request_queue_size` is as likely to be someone's name for the request queue.
  const hasMuted = all.some(({ way }) => way.metric === 'produceMuted');
  const parts = all
    .filter(({ way }) => isInsideBroker || way.basis !== 'agent')
    .filter(
      ({ family, way }) =>
        !hasOwnNames || family.dialect !== 'opentelemetry' || way.by === 'rule-file',
    )
    .filter(({ way }) => hasMuted || way.metric !== 'requestMuted' || way.by !== 'name');
  const [common, areTagsIgnored] = [commonLabels(parts), !trusted && inferred.some(ignoresTags)];
  const byMetric = groupBy(
    parts.flatMap((part) => withoutFolded(part, common)),
    ({ way }) => way.metric,
  );
  const metrics = METRICS.filter((metric) => metric in byMetric).map((metric) =>
    planMetric(metric, byMetric[metric], areTagsIgnored),
  );
  const checked = metrics.flatMap(({ choices }) =>
    choices.flatMap((choice) => choice.parts.filter(canBeImplausible)),
  );
  return { metrics, checked, rules: trusted, isWhole, mismatch };
};

/** For one endpoint: it plans again only when the page's series have changed. */
export function createPlanner(): Planner {
  let last: { families: Family[]; series: (readonly Meanings[])[]; plan: ReadingPlan } | undefined;
  return (page, source) => {
    const families = [...page.keys()];
    const series = [...page.values()].map((samples) => samples.series);
    const plan =
      last &&
      sameSeries(last.families, families) &&
      last.series.every((list, index) => sameSeries(list, series[index] ?? []))
        ? last.plan
        : planReadings(page, source);
    last = { families, series, plan };
    return plan;
  };
}
