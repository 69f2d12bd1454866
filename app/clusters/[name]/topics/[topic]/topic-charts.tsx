import { TimeChart } from '@/app/_components/chart/time-chart';
import { Section } from '@/app/_components/section';
import type { TimeSeries, TopicLine, Values } from '@/lib/model/history';
import { TOPIC_SOURCES as SOURCES } from '../topic-sources';

const recordsPerBatch = ({ messagesInPerSec, batchesPerSec }: TopicLine): Values =>
  messagesInPerSec.map((records, bucket) => {
    const batches = batchesPerSec[bucket];
    return records && batches ? records / batches : null;
  });

export function TopicCharts({ series: { lines, ...axis } }: { series: TimeSeries<TopicLine> }) {
  const perBroker = (valuesOf: (line: TopicLine) => Values) =>
    lines.map((line) => ({
      label: `Broker ${line.brokerId}`,
      brokerId: line.brokerId,
      values: valuesOf(line),
    }));
  return (
    <Section title="Traffic per broker">
      <div className="chart-grid">
        <TimeChart
          {...axis}
          title="Records in"
          unit="perSec"
          lines={perBroker((line) => line.messagesInPerSec)}
          source={SOURCES.records}
        />
        <TimeChart
          {...axis}
          title="Records a batch"
          unit="number"
          lines={perBroker(recordsPerBatch)}
          source={`${SOURCES.records}\n${SOURCES.batches}`}
          empty="No batch was seen in this range."
        />
        <TimeChart
          {...axis}
          title="Bytes in"
          unit="bytesPerSec"
          lines={perBroker((line) => line.bytesInPerSec)}
          source={SOURCES.bytesIn}
        />
        <TimeChart
          {...axis}
          title="Bytes out"
          hint="To consumers"
          unit="bytesPerSec"
          lines={perBroker((line) => line.bytesOutPerSec)}
          source={SOURCES.bytesOut}
        />
      </div>
    </Section>
  );
}
