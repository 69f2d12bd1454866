import assert from 'node:assert/strict';
import type { MetricsReader } from '@/lib/jmx-exporter-client/metrics-reader';
import { rulesToAdd } from '@/lib/jmx-exporter-client/rules-to-add';
import type { Scrape } from '@/lib/model/scrape';
import type { KafkaNode } from '../lab/kafka-node';
import { readWitnessed } from './agreement';
import { pasteFixes } from './rule-files';

export const pageOf = async (url: string): Promise<string> => (await fetch(url)).text();

/** Name and labels, without the labels that the rules for `example-kraft` announce. */
function seriesOn(page: string): Set<string> {
  const lines = page.split('\n').filter((line) => /^(kafka|java_lang)_/.test(line));
  return new Set(
    lines.map((line) =>
      line.includes('brakelight="labelled"') ? line.replace(/\{.*/, '') : line.replace(/ \S+$/, ''),
    ),
  );
}

/** Pastes the printed rules into the broker's file: nothing may be left dropped, and no series lost. */
export async function proveAddedRules(
  broker: KafkaNode,
  reader: MetricsReader,
  yaml: string,
  { dialect, dropped }: Scrape,
): Promise<void> {
  const before = await pageOf(broker.metricsUrl);
  await broker.setRules(pasteFixes(yaml, rulesToAdd(dialect, dropped)));
  const after = await pageOf(broker.metricsUrl);
  const kept = seriesOn(after);
  // Sensors of a client's software go when its last connection does.
  const lost = [...seriesOn(before)].filter(
    (series) => !kept.has(series) && !/software/i.test(series),
  );
  assert.deepEqual(lost, []);
  const { scrape } = await readWitnessed(reader, broker.jolokia, { countersOnly: true });
  assert.deepEqual([scrape.dialect, scrape.dropped, scrape.unproven], [dialect, [], []]);
}
