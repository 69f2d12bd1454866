import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { readerOf, scrapeOf } from '@/lib/jmx-exporter-client/testing/reading';
import type { KafkaNode } from '../lab/kafka-node';
import { type Lab, startLab } from '../lab/lab';
import { waitFor } from '../lab/wait';
import type { Run } from './compare-dialects';

const [TOPICS, PARTITIONS_EACH, CLIENTS, AT_ONCE] = [200, 10, 300, 20];
const MEASURE_FOR_MS = 3000;
const MOST_SHARE = 0.1;

async function inBatches(count: number, act: (index: number) => Promise<unknown>): Promise<void> {
  for (let from = 0; from < count; from += AT_ONCE) {
    await Promise.all(Array.from({ length: AT_ONCE }, (_, offset) => act(from + offset)));
  }
}

/** Leaves the beans of a busy broker behind, and no load that would blur the measurement. */
async function populate({ admin, clients, brokers }: Lab): Promise<void> {
  await admin.setGenerousDefaultQuotas();
  await inBatches(TOPICS, (n) => admin.createTopic(`topic-${n}`, { partitions: PARTITIONS_EACH }));
  const flood = { port: brokers[0]?.port('CLIENT') ?? 0, sockets: 1, requestsPerSec: 10 };
  await inBatches(CLIENTS, async (n) => {
    const names = { topic: `topic-${n % TOPICS}`, clientId: `client-${n}` };
    const load = clients.flood({ request: 'produce', ...flood, ...names });
    await waitFor('a produce', async () => (await load.progress()).records > 0, { everyMs: 50 });
    await load.stop();
  });
}

/** The whole process's CPU, so the garbage that a scrape makes is counted too. */
async function cpuWhile({ jolokia }: KafkaNode, act: () => Promise<unknown>) {
  const cpuMs = async () =>
    Number(await jolokia.number('java.lang:type=OperatingSystem', 'ProcessCpuTime')) / 1e6;
  const [startCpuMs, startMs] = [await cpuMs(), performance.now()];
  let times = 0;
  for (; times < 2 || performance.now() - startMs < MEASURE_FOR_MS; times++) await act();
  return { times, cpuMs: (await cpuMs()) - startCpuMs, wallMs: performance.now() - startMs };
}

export async function compareCosts(run: Run): Promise<void> {
  const lab = await startLab({ mode: 'combined', jvmArguments: ['-Xmx1g'] });
  try {
    await populate(lab);
    const broker = lab.broker(1);
    const resting = await cpuWhile(broker, () => sleep(MEASURE_FOR_MS));
    const costOf = async (url: string) => {
      const reader = readerOf(url, { limits: { requestTimeoutMs: 120_000 } });
      await scrapeOf(reader);
      const { times, cpuMs, wallMs } = await cpuWhile(broker, () => scrapeOf(reader));
      await reader.close();
      return (cpuMs - (wallMs * resting.cpuMs) / resting.wallMs) / times;
    };
    let oursMs = NaN;
    for (const [dialect, yaml] of run.files) {
      await broker.setRules(yaml);
      await run.check(`broker CPU, ${dialect}`, async () => {
        const ms = await costOf(broker.metricsUrl);
        if (dialect === 'brakelight') return `${Math.round((oursMs = ms))} ms a scrape`;
        const line = `${Math.round(ms)} ms a scrape, ours is ${((oursMs / ms) * 100).toFixed(1)} % of it`;
        assert.ok(dialect === 'no-rules' || oursMs / ms < MOST_SHARE, line);
        return line;
      });
    }
    await run.check('broker CPU, jolokia', async () => {
      return `${Math.round(await costOf(broker.jolokiaUrl))} ms a scrape`;
    });
  } finally {
    await lab.stop();
  }
}
