import { countOf, type Metric } from '@/lib/model/mbeans';
import type { Column } from '@/lib/model/readings';
import type { Doubt, Mapping } from '@/lib/model/scrape';
import { finite } from '../metrics';
import type { FamilySamples, Page } from './page-scanner';
import type { Part } from './parts';
import { isBareMeter, isInferredShare, isPlausible, phasesAgree } from './plausibility';
import type { Choice, ReadingPlan } from './reading-plan';

export interface PageReadings {
  columns: Map<Metric, Column>;
  oneMinuteRates: Map<Metric, Column>;
  mappings: Mapping[];
  doubts: Doubt[];
  /** The parts that each metric was read from. */
  used: Map<Metric, Part[]>;
}

function readPart(part: Part, page: Page, into: Float64Array, at: number): void {
  const { family, way, places } = part;
  const { values } = page.get(family) as FamilySamples;
  for (let index = 0; index < places.length; index++)
    into[at + index] = finite((values[places[index] as number] as number) * way.factor);
}

/** Turns a histogram's sums into its means. False if one of them has no count. */
function toMeans({ way, meanings }: Part, sums: Float64Array, found: PageReadings): boolean {
  const counted = found.columns.get(countOf(way.metric) ?? way.metric);
  const counts = new Map(
    counted?.tags.map((tags, index) => [JSON.stringify(tags), counted.values[index]]),
  );
  return meanings.every(({ key }, index) => {
    const [sum = NaN, count = NaN] = [sums[index], counts.get(key)];
    sums[index] = count > 0 || Number.isNaN(sum) ? finite(sum / count) : 0;
    return !Number.isNaN(count);
  });
}

/** False, with nothing read, if it cannot be read after all. A count comes before its histogram's sum. */
function readChoice({ parts, mapping, tags }: Choice, page: Page, found: PageReadings): boolean {
  const values = new Float64Array(tags.length);
  let at = 0;
  for (const part of parts) {
    readPart(part, page, values, at);
    if (part.way.form === 'sum' && !toMeans(part, values.subarray(at), found)) return false;
    at += part.places.length;
  }
  const into = mapping.isOneMinuteRate ? found.oneMinuteRates : found.columns;
  into.set(mapping.metric, { tags, values });
  found.used.set(mapping.metric, parts);
  found.mappings.push(mapping);
  return true;
}

/** Tells the parts whose values can be believed. */
function soundnessOf(page: Page, { metrics, checked }: ReadingPlan): (part: Part) => boolean {
  const implausible = checked.filter((part) => !isPlausible(part, page));
  if (implausible.length === 0) return () => true;
  const best = metrics.flatMap(({ choices }) => choices[0]?.parts ?? []);
  const failed = best.filter((part) => implausible.includes(part));
  const areBareMetersRates = failed.some(isBareMeter);
  // Saturated handlers, 1 % idle, would pass for idle ones. The network threads give the factor away.
  const areSharesPercent = failed.some(
    ({ way, family }) => way.metric === 'networkIdle' && !family.isOurs,
  );
  return (part) =>
    !(areBareMetersRates && isBareMeter(part)) &&
    !(areSharesPercent && isInferredShare(part)) &&
    !implausible.includes(part);
}

export function readingsOf(page: Page, plan: ReadingPlan): PageReadings {
  const found: PageReadings = {
    columns: new Map(),
    oneMinuteRates: new Map(),
    mappings: [],
    doubts: [],
    used: new Map(),
  };
  const isSound = soundnessOf(page, plan);
  const canBeRead = ({ parts }: Choice) => parts.every(isSound) && phasesAgree(parts, page);

  for (const { metric, choices, doubt } of plan.metrics) {
    const choice = choices.find(canBeRead);
    if (choice && readChoice(choice, page, found)) continue;
    const [best] = choices;
    const isGuess = choice !== undefined || best?.parts.some(({ way }) => way.basis === 'bare');
    found.doubts.push(
      doubt ?? {
        metric,
        names: best?.mapping.names ?? [],
        reason: isGuess ? 'ambiguous' : 'implausible',
      },
    );
  }
  return found;
}
