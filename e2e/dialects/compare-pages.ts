import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseExporterRules } from '@/lib/config/exporter-rules/exporter-rules';
import { parsePage } from '@/lib/jmx-exporter-client/testing/fixtures';
import type { ExporterRules } from '@/lib/model/exporter-rules';
import { type ExporterVersion, openTelemetryAgentJar } from '../lab/artifacts';
import type { KafkaNode } from '../lab/kafka-node';
import type { Lab } from '../lab/lab';
import { makeScratchDir } from '../lab/scratch-dir';
import { waitFor } from '../lab/wait';
import { checkAddedRules, findingsOf, ONE_COMBINED_NODE, pageOf, stepsFor } from './added-rules';
import {
  agreeOnce,
  MOST_IDLE_ERROR,
  MOST_RATE_ERROR,
  type Run,
  withLoadedBroker,
} from './compare-dialects';
import { saveJolokiaReply, savePage } from './fixtures';
import { proveHiddenThrottling } from './hidden-throttling';
import { pasteFixes } from './rule-files';
import { capture, type Capture, disagreements, signalErrors } from './whole-page';

const SHORTEST_WINDOW_MS = 20_000;

/** Every reading of both pages, and the signals between them, against Jolokia. */
function agreement(captures: [Capture, Capture], rules?: ExporterRules): string {
  const read = (page: string) => parsePage(page, Infinity, rules);
  if (!findingsOf(captures[1].page, rules)) return 'nothing can be read';
  const found = read(captures[1].page);
  assert.equal(found.ruleFileMismatch, undefined);
  assert.deepEqual(
    captures.flatMap((one) => disagreements(read(one.page), one)),
    [],
  );
  const { idle, rate } = signalErrors(captures, read, ONE_COMBINED_NODE);
  const lagging = found.mappings?.filter(({ isOneMinuteRate }) => isOneMinuteRate).length;
  const line = [
    `${found.mappings?.length} read${lagging ? ` (${lagging} as one-minute rates)` : ''}`,
    idle === null ? 'no idle' : `idle off by ${idle.toFixed(3)}`,
    rate === null ? 'no rates' : `rates by ${(rate * 100).toFixed(1)} %`,
  ].join(', ');
  assert.ok((idle ?? 0) <= MOST_IDLE_ERROR && (rate ?? 0) <= MOST_RATE_ERROR, line);
  return line;
}

const untilWindowOf = ({ after }: Capture) =>
  sleep(Math.max(0, after.toMs + SHORTEST_WINDOW_MS - Date.now()));

async function compareFile(
  run: Run,
  broker: KafkaNode,
  name: string,
  yaml: string,
  first: Capture,
  version: ExporterVersion,
) {
  await untilWindowOf(first);
  await broker.setRules(yaml);
  const second = await capture(broker.metricsUrl, broker.jolokiaUrl);
  if (run.savesFixtures) savePage(`${name}.${version}`, second.page);
  const pages = new Map([[pasteFixes(yaml, []), second.page]]);
  // Without the file, the doctor leaves it to its reader to find the exclusions that are in the way.
  const exclusions = stepsFor(second.page, parseExporterRules(yaml, name)).filter(({ text }) =>
    text.startsWith('Take'),
  );
  for (const isGiven of [false, true]) {
    const rulesOf = (text: string) => (isGiven ? parseExporterRules(text, name) : undefined);
    const title = isGiven ? '  with --exporter-rules' : `${name}, exporter ${version}`;
    await run.check(title, async () => {
      const line = agreement([first, second], rulesOf(yaml));
      const steps = stepsFor(second.page, rulesOf(yaml));
      const extended = pasteFixes(yaml, [...steps, ...(isGiven ? [] : exclusions)]);
      if (!pages.has(extended)) {
        await broker.setRules(extended);
        pages.set(extended, await pageOf(broker.metricsUrl));
      }
      const page = pages.get(extended) ?? '';
      if (run.savesFixtures && !isGiven && page !== second.page)
        savePage(`${name}.extended.${version}`, page);
      const renamed = checkAddedRules(second.page, page, rulesOf(extended));
      return `${line}; whole with the printed rules, which rename ${renamed.length}`;
    });
  }
}

/** Goes round the files twice, so that each one's rates span the time that the others take. */
export const compareExporter = (run: Run, exporterVersion: ExporterVersion) =>
  withLoadedBroker({ exporterVersion }, async (broker, lab) => {
    const firsts = new Map<string, Capture>();
    for (const [name, yaml] of run.files) {
      await broker.setRules(yaml);
      await capture(broker.metricsUrl, broker.jolokiaUrl).then(
        (first) => firsts.set(name, first),
        (error: Error) =>
          run.check(`${name}, exporter ${exporterVersion}`, () => Promise.reject(error)),
      );
    }
    for (const [name, first] of firsts)
      await compareFile(run, broker, name, run.files.get(name) ?? '', first, exporterVersion);
    if (exporterVersion !== '0.20.0') {
      await run.check('jolokia', () => agreeOnce(broker, broker.jolokiaUrl, 'jolokia'));
      if (run.savesFixtures) await saveJolokiaReply(broker.jolokiaUrl);
    }
    await run.check('a busy neighbour', () => proveHiddenThrottling(lab));
  });

async function withAgent(
  settings: string[],
  use: (url: string, broker: KafkaNode, lab: Lab) => Promise<void>,
) {
  const agent = await openTelemetryAgentJar();
  const jvmArguments = ({ port }: Pick<KafkaNode, 'port'>) => [
    `-javaagent:${agent}`,
    ...[
      'traces.exporter=none',
      'logs.exporter=none',
      'metrics.exporter=prometheus',
      'exporter.prometheus.host=127.0.0.1',
      `exporter.prometheus.port=${port('otel')}`,
      'instrumentation.common.default-enabled=false',
      'instrumentation.runtime-telemetry.enabled=true',
      'jmx.enabled=true',
      'jmx.discovery.delay=2000',
      'jmx.target.system=kafka-broker',
      ...settings,
    ].map((setting) => `-Dotel.${setting}`),
  ];
  await withLoadedBroker({ jvmArguments }, async (broker, lab) => {
    const url = `http://127.0.0.1:${broker.port('otel')}/metrics`;
    // The agent looks for new beans only now and then, and this is the last that the load makes.
    await waitFor('the agent', async () => (await pageOf(url)).includes('logs_flush'));
    await use(url, broker, lab);
  });
}

/** The Java agent with its own definitions, and then with the file that the doctor prints too. */
export async function compareOpenTelemetry(run: Run): Promise<void> {
  const file = join(await makeScratchDir(), 'otel.yaml');
  let before = '';
  for (const name of ['opentelemetry', 'opentelemetry.extended']) {
    await withAgent(before ? [`jmx.config=${file}`] : [], async (url, broker) => {
      const first = await capture(url, broker.jolokiaUrl);
      await untilWindowOf(first);
      const second = await capture(url, broker.jolokiaUrl);
      if (run.savesFixtures) savePage(name, second.page);
      await run.check(name, async () => {
        if (before) assert.deepEqual(checkAddedRules(before, second.page), []);
        return agreement([first, second]);
      });
      before = second.page;
      const printed = stepsFor(before).find(({ snippet }) => snippet?.startsWith('rules:'));
      await writeFile(file, printed?.snippet ?? '');
    });
  }
}
