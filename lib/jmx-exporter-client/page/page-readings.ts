import { countOf, type Metric } from '@/lib/model/mbeans';
import type { Column } from '@/lib/model/readings';
import type { Doubt, Mapping } from '@/lib/model/scrape';
import { finite } from '../metrics';
import type { Page } from './page-scanner';
import { isBareMeter, isInferredShare, isPlausible, phasesAgree } from './plausibility';
import type { Choice, Part, ReadingPlan } from './reading-plan';

export interface PageReadings {
  columns: Map<Metric, Column>;
  oneMinuteRates: Map<Metric, Column>;
  mappings: Mapping[];
  doubts: Doubt[];
  /** The parts that each metric was read from. */
  used: Map<Metric, Part[]>;
}

function readPart({ family, way: { factor }, places }: Part, page: Page, into: number[]): void {
  const values = page.get(family)?.values ?? [];
  for (let index = 0; index < places.length; index++)
    into.push(finite((values[places[index] as number] as number) * factor));
}

/** Reads the means that a histogram's sums give. False if one of them has no count. */
function readMeans(part: Part, page: Page, found: PageReadings, into: number[]): boolean {
  const counted = found.columns.get(countOf(part.way.metric) ?? part.way.metric);
  const counts = new Map(
    counted?.tags.map((tags, index) => [JSON.stringify(tags), counted.values[index]]),
  );
  const sums: number[] = [];
  readPart(part, page, sums);
  return part.meanings.every(({ key }, index) => {
    const [sum = NaN, count = NaN] = [sums[index], counts.get(key)];
    into.push(count > 0 || Number.isNaN(sum) ? finite(sum / count) : 0);
    return !Number.isNaN(count);
  });
}

/** False, with nothing read, if it cannot be read after all. A count comes before its histogram's sum. */
function readChoice({ parts, mapping, tags }: Choice, page: Page, found: PageReadings): boolean {
  const values: number[] = [];
  for (const part of parts) {
    if (part.way.form !== 'sum') readPart(part, page, values);
    else if (!readMeans(part, page, found, values)) return false;
  }
  const into = mapping.isOneMinuteRate ? found.oneMinuteRates : found.columns;
  into.set(mapping.metric, { tags, values });
  found.used.set(mapping.metric, parts);
  found.mappings.push(mapping);
  return true;
}

export function readingsOf(page: Page, { metrics }: ReadingPlan): PageReadings {
  const found: PageReadings = {
    columns: new Map(),
    oneMinuteRates: new Map(),
    mappings: [],
    doubts: [],
    used: new Map(),
  };
  const areBareMetersRates = metrics.some(({ choices }) =>
    choices[0]?.parts.some((part) => isBareMeter(part) && !isPlausible(part, page)),
  );
  // Saturated handlers, 1 % idle, would pass for idle ones. The network threads give the factor away.
  const areSharesPercent = metrics.some(
    ({ metric, choices }) =>
      metric === 'networkIdle' &&
      choices[0]?.parts.some((part) => !part.family.isOurs && !isPlausible(part, page)),
  );
  const isSound = (part: Part) =>
    !(areBareMetersRates && isBareMeter(part)) &&
    !(areSharesPercent && isInferredShare(part)) &&
    isPlausible(part, page);
  const canBeRead = ({ parts }: Choice) => parts.every(isSound) && phasesAgree(parts, page);

  for (const { metric, choices, doubt } of metrics) {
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
