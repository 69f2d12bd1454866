import { memoize } from 'es-toolkit';
import { MBEANS } from '@/lib/model/mbeans';
import type { Way } from '../mapping/trace';
import type { FamilySamples, Page } from './page-scanner';
import type { Part } from './parts';

/** Kafka overstates idle time on a node with two roles, but not by this much. */
const MOST_SHARE = 3;
/** A moving average is hardly ever a whole number of this size. */
const LARGE_COUNT = 10_000;
/** Requests that may pass a broker that has just started while the exporter reads two of its beans. */
const COUNT_SLACK = 20;

const isFraction = (value: number) => Number.isFinite(value) && !Number.isInteger(value);
const isPastShare = (value: number) => value > MOST_SHARE;
const isShareOrPercent = (value: number) => value > 0 && value < MOST_SHARE * 100;
const isLargeCount = (value: number) => value > LARGE_COUNT && Number.isInteger(value);

/** Finds a rate under a count's name and the reverse, and a `valueFactor` that nothing tells of. */
const impossibleValueOf = memoize(({ metric, form, factor, by }: Way) => {
  const isCount = MBEANS[metric].attribute === 'Count';
  if (isCount && metric.endsWith('Nanos')) return form === 'rate' ? isPastShare : isShareOrPercent;
  if (factor !== 1) return undefined;
  if (metric === 'networkIdle') return isPastShare;
  // HELP may be about a topic's rate, in a family where the broker's total is a count.
  if (form === 'rate') return by === 'help' ? isLargeCount : undefined;
  return isCount ? isFraction : undefined;
});

export function canBeImplausible({ family, way }: Part): boolean {
  const isImpossible = impossibleValueOf(way);
  // Our own names leave no doubt, and the collector deals with a figure that is broken.
  return isImpossible !== undefined && (!family.isOurs || isImpossible === isShareOrPercent);
}

/** For a part that can be implausible. */
export function isPlausible({ family, way, places }: Part, page: Page): boolean {
  const isImpossible = impossibleValueOf(way);
  const { values } = page.get(family) as FamilySamples;
  for (let index = 0; index < places.length; index++)
    if (isImpossible?.((values[places[index] as number] as number) * way.factor)) return false;
  return true;
}

/** Each request passes every phase, so series that are only taken for their counts must about agree. */
export function phasesAgree(parts: Part[], page: Page): boolean {
  if (parts[0]?.way.metric !== 'requestTimeCount') return true;
  const ranges = new Map<string | undefined, [least: number, most: number]>();
  for (const { way, family, places, meanings } of parts) {
    if (way.basis !== 'bare') continue;
    meanings.forEach(({ tags: { request } }, index) => {
      const count = page.get(family)?.values[places[index] as number] ?? NaN;
      const [least, most] = ranges.get(request) ?? [count, count];
      ranges.set(request, [Math.min(least, count), Math.max(most, count)]);
    });
  }
  return ![...ranges.values()].some(([least, most]) => most > 2 * least + COUNT_SLACK);
}

/** A rule file leaves out the same attribute for all meters, and a quiet one's rate looks like a count. */
export const isBareMeter = ({ way }: Part): boolean =>
  way.basis === 'bare' && way.ifQuantiles === undefined && !way.metric.endsWith('Nanos');

/** A share of time whose unit no rule file has confirmed. */
export const isInferredShare = ({ way, family }: Part): boolean =>
  way.form === 'rate' && way.metric.endsWith('Nanos') && way.by !== 'rule-file' && !family.isOurs;
