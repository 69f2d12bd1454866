import { countOf, type Metric } from '@/lib/model/mbeans';
import type { Doubt, Mapping, Reading } from '@/lib/model/scrape';
import { readingValue } from '../metrics';
import type { Page } from './page-scanner';
import { isBareMeter, isInferredShare, isPlausible, phasesAgree } from './plausibility';
import type { Choice, Part, ReadingPlan } from './reading-plan';

export interface PageReadings {
  readings: Reading[];
  oneMinuteRates: Reading[];
  mappings: Mapping[];
  doubts: Doubt[];
  /** The parts that each metric was read from. */
  used: Map<Metric, Part[]>;
}

function readPart(
  { family, way: { metric, factor }, places, meanings }: Part,
  page: Page,
  into: Reading[],
): void {
  const values = page.get(family)?.values ?? [];
  meanings.forEach(({ tags }, index) => {
    into.push({
      metric,
      tags,
      value: readingValue((values[places[index] as number] as number) * factor),
    });
  });
}

/** The means that a histogram's sums give. Undefined if one of them has no count. */
function meansOf(part: Part, page: Page, readings: Reading[]): Reading[] | undefined {
  const counter = countOf(part.way.metric);
  const counts = new Map(
    readings
      .filter(({ metric }) => metric === counter)
      .map(({ tags, value }) => [JSON.stringify(tags), value]),
  );
  const sums: Reading[] = [];
  readPart(part, page, sums);
  const isWhole = sums.every((sum) => {
    const count = counts.get(JSON.stringify(sum.tags));
    if (count != null && sum.value !== null)
      sum.value = count > 0 ? readingValue(sum.value / count) : 0;
    return count != null;
  });
  return isWhole ? sums : undefined;
}

/** False, with nothing read, if it cannot be read after all. A count comes before its histogram's sum. */
function readChoice({ parts, mapping }: Choice, page: Page, found: PageReadings): boolean {
  const into = mapping.isOneMinuteRate ? found.oneMinuteRates : found.readings;
  const before = into.length;
  for (const part of parts) {
    const means = part.way.form === 'sum' ? meansOf(part, page, found.readings) : null;
    if (means === undefined) {
      into.length = before;
      return false;
    }
    if (means) into.push(...means);
    else readPart(part, page, into);
  }
  found.used.set(mapping.metric, parts);
  found.mappings.push(mapping);
  return true;
}

export function readingsOf(page: Page, { metrics }: ReadingPlan): PageReadings {
  const found: PageReadings = {
    readings: [],
    oneMinuteRates: [],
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
