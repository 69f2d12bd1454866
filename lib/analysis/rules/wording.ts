import { MBEANS, type Metric } from '@/lib/model/mbeans';
import type { Evidence } from '@/lib/model/finding';
import type { RuleContext } from './rule';

/** Both tenses from one sentence, in which `t('is', 'was')` picks the word. */
export const inBothTenses = (sentence: (t: (now: string, then: string) => string) => string) => ({
  summary: sentence((now) => now),
  pastSummary: sentence((_, then) => then),
});

export const sourceOf = (metric: Metric): string =>
  `${MBEANS[metric].objectName} ${MBEANS[metric].attribute}`;

export const produceTimeSource = (phase: string): string =>
  `kafka.network:type=RequestMetrics,name=${phase}TimeMs,request=Produce`;

/** One line of evidence, or none where the figure was not measured. */
export function measured(
  label: string,
  value: number | null | undefined,
  format: (value: number) => string,
  more: { before?: number | null; threshold?: string; source: string },
): Evidence[] {
  if (value === null || value === undefined) return [];
  const { before, ...rest } = more;
  const [now, then] = [
    format(value),
    before === null || before === undefined ? null : format(before),
  ];
  const earlier = then === null ? '' : then === now ? ', as before' : `, against ${then} before`;
  return [{ label, observed: now + earlier, ...rest }];
}

export const brokerSetting = ({ cluster }: RuleContext, id: number, key: string): string | null =>
  cluster.brokerConfigs.get(id)?.[key] ?? null;

/** Such as `num.io.threads (now 8)`. */
export const settingWithValue = (context: RuleContext, id: number, key: string): string =>
  `${key} (${brokerSetting(context, id, key)?.replace(/^/, 'now ') ?? 'its value could not be read'})`;
