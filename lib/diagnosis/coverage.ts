import { uniq } from 'es-toolkit';
import type { BlindSpot, CheckMade, Coverage } from '@/lib/model/finding';
import type { FailureCode } from '@/lib/model/outcome';
import type { NodeSample } from '@/lib/model/samples';
import { SECOND_MS } from '@/lib/model/time-range';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { plainText } from '@/lib/text/plain-text';
import { say } from '@/lib/text/words';
import { groupBy } from '@/lib/analysis/group-by';
import type { Poll } from '@/lib/causes/cause';

/** How long the last poll speaks for the present. */
export const freshForMs = (intervalMs: number): number => 3 * intervalMs + 2 * SECOND_MS;

/** Polls further apart than this have a gap between them, of which nothing is known. */
export const gapAfterMs = (intervalMs: number): number => 2 * intervalMs + 2 * SECOND_MS;

/** A scrape that overruns the interval leaves its broker's last checks standing for this long. */
export const overrunMs = (intervalMs: number): number =>
  Math.max(15 * SECOND_MS, freshForMs(intervalMs));

/** The exporter answered, so its own message is the whole reason. */
const UNTRUSTED: FailureCode[] = ['cut-short', 'frozen', 'wrong-broker'];

const OF_PROMETHEUS: FailureCode[] = ['target-down', 'stale', 'partial'];

function whyUnread({ status, failure, cached }: NodeSample, { prometheusProblem }: Poll): string {
  if (status === 'unconfigured') return 'no metrics address is set. Add one with --metrics.';
  if (status === 'pending' && cached) return 'the exporter has not given a new page yet.';
  if (failure && UNTRUSTED.includes(failure.code)) return failure.message;
  if (status === 'pending') return 'the exporter has not answered yet.';
  const isPrometheus =
    failure && (OF_PROMETHEUS.includes(failure.code) || failure.message === prometheusProblem);
  return `${isPrometheus ? 'Prometheus' : 'the exporter'} gave no data, which does not mean that Kafka is down. ${failure?.message ?? ''}`.trim();
}

function unreadSources(context: Poll, overrunning: number[]): BlindSpot[] {
  const spot = (summary: Words, brokers: number[], silent?: BlindSpot['silent']): BlindSpot => ({
    kind: 'coverage',
    summary,
    brokers,
    essential: true,
    ...(silent && { silent }),
  });
  const unread = context.brokers
    .filter(({ id, now }) => now.status !== 'read' && !overrunning.includes(id))
    .map(({ now }) => now);
  const spots = [...groupBy(unread, ({ status, failure }) => failure?.code ?? status).values()].map(
    (nodes) => {
      const ids = nodes.map(({ nodeId }) => nodeId);
      const summary = say`Cannot see the metrics of ${named.brokers(ids)}: ${whyUnread(nodes[0], context)}`;
      return spot(summary, ids, nodes[0].status === 'unconfigured' ? undefined : 'exporter');
    },
  );
  const thinned = context.brokers.filter(({ now }) => now.lost.length > 0).map(({ id }) => id);
  if (thinned.length > 0) {
    const summary = say`The exporter of ${named.brokers(thinned)} has stopped showing some of its metrics. The Setup page says which.`;
    spots.push(spot(summary, thinned, 'exporter'));
  }
  const { metadata } = context.gaps;
  if (metadata && metadata !== 'unconfigured') {
    spots.push(
      spot(
        `Cannot see brokers or partitions: Kafka did not answer. ${metadata.message}`,
        [],
        'kafka',
      ),
    );
  } else if (context.brokers.length === 0) {
    const why = context.prometheusProblem ? ` ${context.prometheusProblem}` : '';
    spots.push(spot(`No live broker is known yet.${why}`, []));
  }
  return spots;
}

function withBrokers(made: CheckMade[], earlier: CheckMade[], ids: number[]): CheckMade[] {
  const kept = earlier
    .map(({ kind, brokers }) => ({ kind, brokers: brokers.filter((id) => ids.includes(id)) }))
    .filter(({ brokers }) => brokers.length > 0);
  return [...groupBy([...made, ...kept], ({ kind }) => kind)].map(([kind, checks]) => ({
    kind,
    brokers: uniq(checks.flatMap(({ brokers }) => brokers)).sort((a, b) => a - b),
  }));
}

/** Figures in a reason, such as how long a request took, do not make it another. */
const signature = ({
  intervalMs,
  made,
  blindSpots,
  throttlingRuledOut,
  metricsOnly,
  signs,
}: Coverage) =>
  JSON.stringify([
    intervalMs,
    throttlingRuledOut,
    metricsOnly,
    signs?.map(({ kind, brokers }) => `${kind} ${brokers.join()}`).sort(),
    made.map(({ kind, brokers }) => `${kind} ${brokers.join()}`).sort(),
    blindSpots
      .map(({ kind, brokers, groups, essential, silent, summary }) =>
        [kind, brokers, groups, essential, silent, plainText(summary).replace(/\d+/g, '')].join(
          ' ',
        ),
      )
      .sort(),
  ]);

/** Extends the run of polls that could make the same checks, or starts the next. */
export function nextCoverage(
  previous: Coverage | null,
  context: Poll,
  poll: Pick<Coverage, 'made' | 'blindSpots' | 'throttlingRuledOut' | 'signs'>,
): Coverage {
  const { at, intervalMs } = context;
  const last = previous && at - previous.until <= gapAfterMs(intervalMs) ? previous : null;
  // A cached page is pending only for as long as its refresh is due; after that it has failed.
  const overrunning = context.brokers
    .filter(({ now, readAt }) => now.status === 'pending' && last && readAt !== null)
    .filter(({ now, readAt }) => now.cached || at - (readAt ?? 0) <= overrunMs(intervalMs))
    .map(({ id }) => id);
  const standing = (last?.blindSpots ?? []).filter(({ brokers }) =>
    brokers.some((id) => overrunning.includes(id)),
  );
  const covered = ({ kind, brokers }: BlindSpot) =>
    standing.some((spot) => spot.kind === kind && brokers.every((id) => spot.brokers.includes(id)));
  const isRelayed =
    last?.isRelayed ?? context.nodes.some(({ scrapedAt }) => scrapedAt !== undefined);
  const next: Coverage = {
    since: at,
    until: at,
    intervalMs,
    made: withBrokers(poll.made, last?.made ?? [], overrunning),
    blindSpots: [
      ...unreadSources(context, overrunning),
      ...standing.filter(({ kind }) => kind !== 'coverage'),
      ...poll.blindSpots.filter((spot) => !covered(spot)),
    ],
    throttlingRuledOut: poll.throttlingRuledOut,
    ...(context.gaps.metadata === 'unconfigured' && { metricsOnly: true }),
    ...(isRelayed && { isRelayed }),
    ...(poll.signs?.length && { signs: poll.signs }),
  };
  return last && signature(last) === signature(next)
    ? { ...last, ...(isRelayed && { isRelayed }), until: at }
    : next;
}
