import type { GroupLagLine, TimeSeries } from '@/lib/model/history';
import { GROUP_ROWS } from '@/lib/model/signals';
import { isWithheld, withheldAs } from '@/lib/model/withheld';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';
import { TimeChart } from './time-chart';

/** Lines are told apart by their labels, so those of others' topics are numbered. */
const labelOf = (topic: string, index: number) =>
  isWithheld(topic) ? `${withheldAs('topic', topic)} (line ${index + 1})` : topic;

export function LagChart({ group, series }: { group: string; series: TimeSeries<GroupLagLine> }) {
  const { lines, ...axis } = series;
  return (
    <TimeChart
      {...axis}
      title={GROUP_ROWS.lagSeconds.title}
      hint={say`Of ${named.group(group)}, on each topic’s worst partition`}
      unit={GROUP_ROWS.lagSeconds.unit}
      lines={lines.map(({ topic, lagSeconds }, index) => ({
        label: labelOf(topic, index),
        values: lagSeconds,
      }))}
      source="OffsetFetch and ListOffsets"
      empty="The unread records cannot be dated: nothing was written to the topic while it was watched."
    />
  );
}
