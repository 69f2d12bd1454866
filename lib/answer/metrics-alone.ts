import { sumBy } from 'es-toolkit';
import { CAUSES, FINDING_KINDS } from '@/lib/causes/causes';
import type { BlindSpot } from '@/lib/model/finding';
import { formatDuration } from '@/lib/model/units';
import type { Audience } from './answer-facts';
import type { Span } from './sight';

const NEED_ADMIN: string[] = FINDING_KINDS.filter((kind) => CAUSES[kind].needsAdmin);

const UNCHECKED: BlindSpot = {
  kind: 'coverage',
  summary:
    'Kafka’s admin API was not read at that time, so these were not checked: quota and connection limits, ISR members, consumer groups and their lag, open transactions, disk space, leader balance, partition skew and settings.',
  brokers: [],
  essential: false,
};

export const isMetricsAlone = (spans: Span[]): boolean =>
  spans.length > 0 && spans.every(({ run }) => run.metricsOnly);

/** Null where the admin API was asked all through the range. */
export function ofMetricsAlone(spans: Span[]): string | null {
  const own = spans.filter(({ run }) => run.metricsOnly);
  if (own.length === 0) return null;
  const what = isMetricsAlone(spans)
    ? 'This'
    : `For ${formatDuration(sumBy(own, ({ ms }) => ms))} of this range, the answer`;
  return `${what} goes by the brokers’ metrics alone: limits and ISR members are not known for that time. Clients that wait at a full listener may go unseen.`;
}

/** Leaders, groups and quotas that were read at another time say nothing of who was where in this one. */
export function asKnownThen(audience: Audience | null, spans: Span[]): Audience | null {
  if (!audience || !isMetricsAlone(spans)) return audience;
  const limited = audience.clients.map(({ quotaType }) => quotaType);
  return { ...audience, partitions: [], groups: [], limited };
}

/** One line in place of one for each check that needs the admin API. */
export const withAdminChecksJoined = (spots: BlindSpot[], spans: Span[]): BlindSpot[] =>
  spans.at(-1)?.run.metricsOnly
    ? [
        ...spots.filter(({ essential }) => essential),
        UNCHECKED,
        ...spots.filter(({ essential, kind }) => !essential && !NEED_ADMIN.includes(kind)),
      ]
    : spots;
