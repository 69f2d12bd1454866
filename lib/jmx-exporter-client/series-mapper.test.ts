import { expect, test } from 'vitest';
import { listed } from '@/lib/model/readings';
import { createSeriesMapper } from './series-mapper';
import { fixture, parsePage } from './testing/fixtures';

const sorted = (readings) => readings.map((each) => JSON.stringify(each)).sort();
const TARGET = { job: 'kafka', instance: 'b1:7071', user: 'ops' };

/** As Prometheus stores a page: with the target's labels, which push the exporter's own aside. */
function readStored(page: string, help?: Map<string, string>) {
  const mapper = createSeriesMapper({ help });
  const stored = [...page.matchAll(/^(\w+)(\{.*\})? (\S+)$/gm)].flatMap(
    ([, name, text = '', value]) => {
      const own = [...text.matchAll(/(\w+)=("(?:[^"\\]|\\.)*")/g)].map(([, key, quoted]) => [
        key in TARGET ? `exported_${key}` : key,
        JSON.parse(quoted),
      ]);
      const series =
        mapper.wants(name) &&
        mapper.map(name, { ...Object.fromEntries(own), ...TARGET, replica: 'a' }, TARGET);
      return series ? [{ series, value: Number(value) }] : [];
    },
  );
  const findings = mapper.createReader()(
    stored.map(({ series }) => series),
    stored.map(({ value }) => value),
  );
  return listed(findings);
}

test.each([
  'brakelight.1.0.1',
  'confluent.0.20.0',
  'example-2_0_0.1.0.1',
  'bitnami.1.0.1',
  'no-rules.1.0.1',
  'strimzi-reporter',
])('%s reads the same from a store that has no HELP', (name) => {
  const page = fixture(`${name}.txt`);
  const { readings, dropped, dialect } = parsePage(page);
  const stored = readStored(page);
  expect(stored).toMatchObject({ dropped, dialect });
  expect(sorted(stored.readings)).toEqual(sorted(readings));
});

test('a count is not taken for the percentile that HELP names and relabelling dropped', () => {
  const name = 'kafka_network_requestmetrics_totaltimems';
  const help = new Map([
    [name, 'x kafka.network:name=TotalTimeMs,type=RequestMetrics,attribute=99thPercentile'],
  ]);
  const page = `kafka_server_replicamanager_leadercount 3\n${name}{request="Produce"} 9000`;
  expect(readStored(page, help).readings).toMatchObject([{ metric: 'leaderCount' }]);
});
