import { describe, expect, it } from 'vitest';
import { MIB, quota } from '@/lib/analysis/quotas/testing/quota-builders';
import { CAUSES, FINDING_KINDS } from '@/lib/causes/causes';
import { partition } from '@/lib/collector/testing/polls';
import { client, orders, watch } from '@/lib/diagnosis/testing/watch';
import { SENTENCES } from '@/lib/model/finding';
import { byHarm, rootCauses } from './harm-order';
import { tell } from './tell';

const SHOP = {
  quotas: [quota({ clientId: null }, 5 * MIB)],
  1: { clients: [client('checkout')] },
  2: { clients: [client('search')] },
  3: { clients: [client('search')] },
};
const THROTTLED = { 1: { clients: [client('checkout', { throttleMs: 40, usage: 5 * MIB })] } };
const rowsOf = (answer) =>
  rootCauses(answer).map(({ kind, figure, action }) => [kind, figure, action]);

it('harm ranks what holds, then what makes the verdict, then outages, then the delay', () => {
  const entry = (key, more) => ({
    ...{
      key,
      kind: 'slow-storage',
      severity: 'warning',
      ongoing: true,
      standing: 0,
      delayMs: null,
    },
    ...{ advisory: false, first: false, expected: false, possible: false, outage: false },
    ...more,
  });
  const ranked = [
    entry('outage', { outage: true }),
    entry('long delay', { delayMs: 5000 }),
    entry('critical, delay not measured', { severity: 'critical' }),
    entry('short delay', { delayMs: 40 }),
    entry('warning', { standing: 2 }),
    entry('expected', { expected: true, delayMs: 9000 }),
    entry('ended outage', { outage: true, ongoing: false }),
    entry('advisory', { advisory: true }),
  ];
  expect(ranked.toReversed().sort(byHarm)).toEqual(ranked);
});

describe('the rows', () => {
  it('give each cause its figure and action, and say which have ended', () => {
    const cluster = watch(SHOP)
      .poll(6, { 2: { ...SHOP[2], gcTimeShare: 0.4 } })
      .poll(12, THROTTLED);
    expect(rowsOf(cluster.triage())).toEqual([
      [
        'client-throttled',
        'Produce quota of 5 MiB/s, mean delay 40 ms',
        expect.stringMatching(/aise the quota to 10 MiB\/s/),
      ],
      [
        'gc-pressure',
        '40% of the time in GC',
        expect.stringMatching(/^If it comes back: read the broker’s GC log/),
      ],
    ]);
  });

  it('keep an outage under its cause', () => {
    const solo = partition('solo', 0, { leader: null, replicas: [3], isr: [3] });
    const answer = watch()
      .poll(6, { live: [1, 2], partitions: [solo] })
      .triage();
    expect(answer.findings.map(({ kind }) => kind)).toContain('partition-offline');
    expect(rootCauses(answer)).toMatchObject([
      { kind: 'broker-down', effects: [{ figure: '1 partition without a leader' }] },
    ]);
  });

  it.each(FINDING_KINDS)('have both for %s as the first release stored it', (kind) => {
    const told = (evidence) =>
      tell(
        kind,
        {
          version: SENTENCES,
          facts: { summary: 'It is.', pastSummary: 'It was.', evidence, advice: [] },
        },
        'past',
      );
    expect(told([{ label: 'Idle', observed: '5%' }])).toMatchObject({
      figure: 'Idle: 5%',
      action: CAUSES[kind].action,
    });
    // A team's member gets no evidence of those.
    expect(told([]).figure).toBe('It was.');
  });
});

describe('the verdict', () => {
  it('is one sentence, with every caveat beside it', () => {
    const { sentence, qualifiers, caveats, summary } = watch(SHOP).poll(3, THROTTLED).triage();
    expect(sentence).toMatch(/^Kafka is throttling, not slow: .* 40 ms\.$/);
    expect(summary.startsWith(sentence)).toBe(true);
    expect(caveats).not.toEqual([]);
    expect(qualifiers).toEqual(caveats);
  });

  it('says why it cannot tell', () => {
    const { sentence, qualifiers } = watch(SHOP).triage({ client: 'chekout' });
    expect(sentence).toBe('Cannot tell whether Kafka is slow or throttling.');
    expect(qualifiers.join(' ')).toContain('No client “chekout” was seen');
  });

  it('tells what has ended', () => {
    const { sentence } = watch(SHOP).poll(6, THROTTLED).poll(12).triage();
    expect(sentence).toMatch(
      /^Kafka is fine now, but until .* ago, client “checkout” was throttled/,
    );
  });

  it('is not plainly healthy beside a warning', () => {
    const partitions = [
      ...orders(),
      partition('audit', 0, { leader: 1, replicas: [1, 2, 3], isr: [1, 2] }),
    ];
    const wasThrottled = watch(SHOP).poll(6, THROTTLED).poll(12, { partitions });
    expect(wasThrottled.triage().headline).toBe(
      'Warning: under-replicated; requests were throttled',
    );
    expect(watch().triage()).toMatchObject({ headline: 'Healthy', warning: null });
    expect(watch().poll(6, { partitions }).triage()).toMatchObject({
      verdict: 'healthy',
      warning: 'warning',
      headline: 'Warning: under-replicated',
      sentence: expect.stringMatching(
        /^Kafka is neither slow nor throttling, but broker 3 is out of sync/,
      ),
    });
  });
});
