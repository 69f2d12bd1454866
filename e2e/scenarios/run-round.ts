import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Lab, startLab } from '@/e2e/lab/lab';
import { OUR_RULES } from '@/e2e/lab/options';
import { waitFor } from '@/e2e/lab/wait';
import { saveRecording } from '@/lib/collector/recording';
import { cureByPrintedCommand } from './printed-commands';
import { primeExporters, recordWhile, waitUntilWarm } from './recorder';
import { recordingPath, type Round, type Scenario, type ScenarioTruth } from './scenario';

const LEAD_IN_MS = 12_000;
export const TOPIC = 'orders';

export async function startTraffic(lab: Lab, traffic: Scenario['traffic']): Promise<void> {
  if (traffic === 'none') return;
  lab.clients.consume({ topic: TOPIC, clientId: 'fulfilment', group: 'fulfilment' });
  if (traffic === 'consumers-only') return;
  const writes = { topic: TOPIC, clientId: 'storefront', recordsPerSec: 30, partitions: [0, 1, 2] };
  const producer = lab.clients.produce(writes);
  await waitFor('the first writes', async () => (await producer.progress()).records > 0);
}

async function recordScenario(lab: Lab, scenario: Scenario, rules: string): Promise<void> {
  const { traffic, cold, prelude, start, holdSeconds, curedByItsCommand, ...facts } = scenario;
  await Promise.all(lab.brokers.map((broker) => broker.setRules(rules)));
  await startTraffic(lab, traffic);
  await primeExporters(lab);
  await prelude?.(lab);
  if (!cold) await waitUntilWarm(lab);

  let fault: Awaited<ReturnType<NonNullable<typeof start>>> | undefined;
  const recording = await recordWhile<ScenarioTruth>(lab, async () => {
    if (start) await sleep(LEAD_IN_MS);
    const startedAt = Date.now();
    fault = await start?.(lab);
    if (fault)
      await waitFor(`${facts.name} to show`, fault.showing, { everyMs: 500, timeoutMs: 30_000 });
    const showedAt = Date.now();
    await sleep(holdSeconds * 1000);
    return { ...facts, startedAt, showedAt };
  });
  await saveRecording(recordingPath(facts.name), recording);
  if (fault && curedByItsCommand) await cureByPrintedCommand(lab, recording, fault.showing);
  await lab.clients.stopAll();
  await fault?.stop();
  await lab.admin.settle();
}

/** Runs the round's scenarios on a new cluster, and replaces their recordings. */
export async function runRound(round: Round, confluentRules: string): Promise<void> {
  const rules = { brakelight: await readFile(OUR_RULES, 'utf8'), confluent: confluentRules };
  const lab = await startLab(round.lab);
  try {
    await lab.admin.setGenerousDefaultQuotas();
    await lab.admin.createTopic(TOPIC, { partitions: 3 });
    for (const scenario of round.scenarios) {
      console.log(`Recording ${scenario.name}`);
      await recordScenario(lab, scenario, rules[scenario.dialect]);
    }
  } finally {
    await lab.stop();
  }
}
