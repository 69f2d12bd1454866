import { readdirSync } from 'node:fs';
import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '@/lib/model/cluster-settings';
import { listed } from '@/lib/model/readings';
import { createExporterSource } from '../exporter-source';
import { fixture } from '../testing/fixtures';

const PAGES = readdirSync(new URL('../fixtures', import.meta.url))
  .filter((file) => file.endsWith('.txt.gz') && !file.includes('extended'))
  .map((file) => file.replace(/\.gz$/, ''));

/** Gives the findings or the code of the failure for each text in turn, as one endpoint's pages. */
function reader() {
  let text = '';
  const endpoint = { request: async (_, onChunk) => onChunk(Buffer.from(text)) };
  const read = createExporterSource(endpoint, DEFAULT_LIMITS);
  return (next) => {
    text = next;
    return read().then(listed, (error) => error.code);
  };
}

const ofKafka = ({ readings }) =>
  readings.filter(({ metric }) => !/^(gc|heap|cpu|startTime|processors)/.test(metric));

test.each(PAGES)('%s, cut at the end of a line, never gives a part of Kafka', async (name) => {
  const lines = fixture(name).split(/(?<=\n)/);
  const whole = await reader()(lines.join(''));
  expect(ofKafka(whole).length).toBeGreaterThan(20);
  for (const share of range(1, 12)) {
    const found = await reader()(lines.slice(0, (lines.length * share) / 12).join(''));
    if (typeof found === 'string') expect(['cut-short', 'no-kafka-metrics']).toContain(found);
    else if (ofKafka(found).length === 0) expect(found.dropped).toContain('produceThrottleTime');
    else expect(ofKafka(found)).toEqual(ofKafka(whole));
  }
});

test('a page that ends within a number is refused', async () => {
  const page = fixture('brakelight.1.0.1.txt');
  expect(await reader()(page.slice(0, -3))).toBe('cut-short');

  const read = reader();
  const line = 'brakelight_produce_throttle_time{client_id="a"} 250\n';
  expect(await read(line)).toMatchObject({ readings: [{ value: 250 }] });
  expect(await read(line.slice(0, -2))).toBe('cut-short');
});
