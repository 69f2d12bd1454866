import { MBEANS } from '@/lib/model/mbeans';
import type { RuleIndex } from '../mapping/rule-index';
import { ALWAYS_THERE } from './blind-spots';
import type { Page } from './page-scanner';
import type { Part } from './parts';

/** One or two may be missing from a release of Kafka, or be lost on the way. */
const FEWEST_MISSING = 3;

/** Why the exporter cannot be running this file, if the page shows that. */
export function mismatchOf(
  page: Page,
  rules: RuleIndex,
  byRules: Part[],
  isWhole: boolean,
): string | undefined {
  const sentence = (why: string) =>
    `${rules.file.path} is not what this exporter runs, and is not used: ${why}.`;
  const found = new Set(byRules.map(({ way }) => way.metric));
  const families = [...page].sort(([a], [b]) => a.name.localeCompare(b.name));
  for (const [{ name, ruled, help, dialect }, { series }] of families) {
    if (dialect === 'opentelemetry' && !ruled)
      return sentence(`${name} is one of OpenTelemetry's names`);
    if (ruled?.isRefuted)
      return sentence(`${name} holds another attribute than its rules put there`);
    // A name alone may mislead, so it counts only if the rules' own series for the metric are missing.
    const isForeign = series.some(
      ({ inferred, byRules: own }) =>
        !own &&
        inferred.some(({ way }) => !way.doubt && (help !== undefined || !found.has(way.metric))),
    );
    if (isForeign) return sentence(`none of its rules gives ${name}`);
  }
  // A broker starts its handlers last, and a controller has no partitions.
  if (!isWhole || !found.has('handlerIdleNanos') || !found.has('partitionCount')) return undefined;
  const names = new Set(families.map(([{ name }]) => name));
  const missing = ALWAYS_THERE.filter(
    (metric) =>
      rules.namesOf.has(metric) &&
      !found.has(metric) &&
      ![...(rules.namesOf.get(metric) ?? [])].some((name) => names.has(name)),
  );
  const [first] = missing;
  if (!first || missing.length < FEWEST_MISSING) return undefined;
  const { objectName, attribute } = MBEANS[first];
  return sentence(`its rules export ${attribute} of ${objectName}, which the page lacks`);
}
