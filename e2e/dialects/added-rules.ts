import assert from 'node:assert/strict';
import { admin, fromBroker, pollAt, scrape, slowRound } from '@/lib/collector/testing/polls';
import { clusterFromFlags } from '@/lib/config/testing/cluster-from-flags';
import { setupReport } from '@/lib/doctor/setup-report';
import { gapsOf } from '@/lib/jmx-exporter-client/gaps';
import type { Findings } from '@/lib/jmx-exporter-client/page/interpret-page';
import { parsePage } from '@/lib/jmx-exporter-client/testing/fixtures';
import type { ExporterRules } from '@/lib/model/exporter-rules';
import { failed } from '@/lib/model/outcome';
import { setupSteps, type SetupStep } from '@/lib/model/setup-steps';

export const pageOf = async (url: string): Promise<string> => (await fetch(url)).text();

/** What the admin API says of the lab's one node. */
export const ONE_COMBINED_NODE = {
  admin: admin({ live: [1] }),
  slowAdmin: slowRound({ brokerConfigs: fromBroker({ 'process.roles': 'broker,controller' }) }),
};

/** Null for a page of which nothing can be read. */
export function findingsOf(page: string, rules?: ExporterRules): Findings | null {
  try {
    return parsePage(page, Infinity, rules);
  } catch (error) {
    if ((error as { code?: string }).code === 'no-kafka-metrics') return null;
    throw error;
  }
}

/** All that the doctor says to do about a page. */
export function stepsFor(page: string, exporterRules?: ExporterRules): SetupStep[] {
  const settings = { ...clusterFromFlags({ metrics: '1=http://broker-1/metrics' }), exporterRules };
  let node;
  try {
    node = scrape([], parsePage(page, Infinity, exporterRules));
  } catch (error) {
    node = { ...scrape([]), outcome: failed('no-kafka-metrics', (error as Error).message) };
  }
  return setupSteps(
    setupReport(settings, pollAt(0, { ...ONE_COMBINED_NODE, scrapes: [node] }), null),
  );
}

/** Sensors of a client's software go when its last connection does. */
const namesOn = (page: string) =>
  new Set(page.match(/^\w+/gm)?.filter((name) => !/software|^jvm_/i.test(name)));

/**
 * After the printed rules were added, all must be read, from counters, and each series that was read
 * before must still be there. Gives the other names that have gone.
 */
export function checkAddedRules(before: string, after: string, rules?: ExporterRules): string[] {
  const now = parsePage(after, Infinity, rules);
  const { dropped, unproven, oneMinuteRates = [], ruleFileMismatch } = now;
  assert.equal(ruleFileMismatch, undefined);
  assert.deepEqual(
    [...dropped, ...(unproven ?? []), ...oneMinuteRates.map(({ metric }) => metric)],
    [],
  );
  const parts = (['bytesIn', 'requestTimeMean', 'requestTimeP99'] as const).flatMap((metric) =>
    gapsOf(metric, now),
  );
  assert.deepEqual(parts, []);
  const kept = namesOn(after);
  const gone = [...namesOn(before)].filter((name) => !kept.has(name));
  const wasRead = findingsOf(before)?.mappings?.flatMap(({ names }) => names) ?? [];
  assert.deepEqual(
    gone.filter((name) => wasRead.includes(name)),
    [],
  );
  return gone;
}
