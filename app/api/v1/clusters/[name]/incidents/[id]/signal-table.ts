import { nodeLabel } from '@/app/_lib/node-label';
import { SIGNAL_DESCRIPTIONS } from '@/app/_lib/signal-descriptions';
import {
  meansAround,
  withTails,
  type Mean,
  type Surroundings,
} from '@/lib/answer/incidents/signal-means';
import { spanOf } from '@/lib/answer/incidents/timeline';
import type { IncidentCharts, IncidentRecord } from '@/lib/model/history';
import { QUOTA_ROWS } from '@/lib/model/signals';
import { formatDuration, UNIT_FORMATS, type Unit } from '@/lib/model/units';
import { markdownTable, markdownText } from '@/lib/text/markdown';
import { named } from '@/lib/text/named';
import { plainText } from '@/lib/text/plain-text';
import { say, time } from '@/lib/text/words';

/** Counts of events are sums over a bucket, so they are scaled to buckets of `stepMs`. */
function linesOf(
  { brokers, clients }: Pick<IncidentCharts, 'brokers' | 'clients'>,
  stepMs: number,
) {
  return [
    ...clients.lines.flatMap((line) => {
      const { title, unit } = QUOTA_ROWS[line.quotaType];
      const owner = plainText(named.client(line));
      const shared = { axis: clients, node: nodeLabel(line), key: line.quotaType };
      return [
        { ...shared, title: `${title} of ${owner}`, values: line.usage, unit },
        {
          ...shared,
          title: `Throttle time of ${owner}`,
          values: line.peakThrottleMs,
          unit: 'ms' as const,
        },
      ];
    }),
    ...brokers.lines.map((line) => {
      const { signal, values } = line;
      const { title, unit } = SIGNAL_DESCRIPTIONS[signal];
      const isSum = signal.startsWith('isr');
      const scale = isSum ? stepMs / brokers.stepMs : 1;
      return {
        ...{ axis: brokers, node: nodeLabel(line), key: signal },
        title: isSum ? `${title} in ${formatDuration(stepMs)}` : title,
        values: values.map((value) => value && value * scale),
        unit: unit === 'count' ? ('number' as const) : unit,
      };
    }),
  ];
}

function meanText(mean: Mean, unit: Unit): string {
  if (mean === 'disturbed') return 'left out';
  return mean === null ? 'not measured' : UNIT_FORMATS[unit](mean);
}

/** Stands in for the charts, which Markdown cannot hold. */
export function signalBlocks(
  incident: IncidentRecord,
  { others, earlier }: Surroundings,
): string[] {
  const { charts } = incident;
  const span = spanOf(incident);
  const { stepMs } = charts.brokers;
  const lingering = withTails(others);
  const earlierLines = earlier ? linesOf(earlier, stepMs) : [];
  const rows = linesOf(charts, stepMs).map(({ title, key, node, axis, values, unit }) => {
    const { during, after } = meansAround(axis, values, span, others);
    const { before } = meansAround(axis, values, span, lingering);
    const line = earlierLines.find(
      (each) => each.title === title && each.key === key && each.node === node,
    );
    const calm = line && meansAround(line.axis, line.values, span, lingering).before;
    const figures = [calm ?? (earlier ? 'disturbed' : before), during, after];
    return [title, node, ...figures.map((mean) => meanText(mean, unit))];
  });
  if (rows.length === 0) return [];
  const instead =
    earlier && earlierLines.length > 0
      ? say` “Before” is the last calm time, from ${time(earlier.range.from)} to ${time(earlier.range.to)}.`
      : '';
  return [
    '## Signals',
    markdownTable(['Mean of', 'On', 'Before', 'During', 'After'], rows),
    markdownText(
      say`“Before” and “After” leave out all other trouble. A percentile goes on showing trouble for some minutes after it.${instead}`,
    ),
  ];
}
