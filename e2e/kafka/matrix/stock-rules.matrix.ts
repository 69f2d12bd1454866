import { afterAll, beforeAll, expect, test } from 'vitest';
import { pasteFixes, ruleFiles } from '@/e2e/dialects/rule-files';
import { throttleProducer } from '@/e2e/lab/faults/throttling';
import { startLab, type Lab } from '@/e2e/lab/lab';
import { runDoctor } from '@/lib/doctor/run-doctor';
import { CLIENTS_FEATURE } from '@/lib/model/setup-report';
import { setupSteps } from '@/lib/model/setup-steps';
import { gapsOf, settingsFor, whilePolling } from '../support/reading';

const STOCK = [
  'brakelight',
  'no-rules',
  'confluent',
  'example-2_0_0',
  'example-kraft',
  'strimzi',
  'bitnami',
];
const RULE_FILES = [...ruleFiles()].filter(([name]) => STOCK.includes(name));
const GAPS: Record<string, string[]> = {
  'example-kraft': [CLIENTS_FEATURE],
  strimzi: [CLIENTS_FEATURE],
  bitnami: [CLIENTS_FEATURE, 'Request times'],
};

let lab: Lab;
beforeAll(async () => {
  lab = await startLab({ mode: 'combined' });
  await lab.admin.setGenerousDefaultQuotas();
  await lab.admin.createTopic('orders');
  await lab.clients.produce({ topic: 'orders', clientId: 'shop', records: 10 }).done;
  await lab.clients.consume({ topic: 'orders', clientId: 'reader', records: 10 }).done;
});
afterAll(() => lab?.stop());

async function doctorOn(rules: string) {
  await lab.broker(1).setRules(rules.replace(/^startDelaySeconds:.*/m, ''));
  return runDoctor(settingsFor(lab));
}

test.each(RULE_FILES)(
  'the doctor passes the %s rules, as they are or with what it prints',
  async (dialect, rules) => {
    const report = await doctorOn(rules);
    expect(report.sources[1]?.node?.dialect).toBe(dialect);
    expect(gapsOf(report)).toEqual(GAPS[dialect] ?? []);
    const steps = setupSteps(report).filter(({ required }) => required);
    if (steps.length > 0) expect(gapsOf(await doctorOn(pasteFixes(rules, steps)))).toEqual([]);
  },
);

test.each(RULE_FILES.filter(([dialect]) => dialect in GAPS))(
  'under the %s rules, a throttled client is noticed without its name',
  async (_, rules) => {
    await doctorOn(rules);
    const fault = await throttleProducer(lab, { strength: 'strong' });
    await whilePolling({ ...settingsFor(lab), intervalMs: 3000 }, async (nextPoll) => {
      const finding = await nextPoll('unnamed throttling', ({ judgement }) =>
        judgement.findings.find(({ kind }) => kind === 'client-throttled'),
      );
      expect(finding.subject).toEqual({ broker: 1 });
      expect(finding.spells[0]?.last.facts).toMatchObject({ who: 'unnamed' });
    }).finally(() => fault.stop());
  },
);
