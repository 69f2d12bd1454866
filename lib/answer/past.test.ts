import { describe, expect, it } from 'vitest';
import { MIB, quota } from '@/lib/analysis/quotas/testing/quota-builders';
import { partition } from '@/lib/collector/testing/polls';
import { storedRangeOf } from '@/lib/diagnosis/testing/from-batches';
import { client, orders, watch } from '@/lib/diagnosis/testing/watch';
import { inPlainText } from '@/lib/text/plain-text';
import { answerIncident, rangeOfIncident } from './incidents/incident-answer';
import { leadWithMoment } from './moment';

const limited = (limit) => ({ quotas: [quota({ clientId: 'app' }, limit)] });
const sending = (usage, throttleMs = 0) => ({
  1: { clients: [client('app', { usage, throttleMs })] },
});
const throttling = (triage) => triage.findings.find(({ kind }) => kind === 'client-throttled');
const commands = ({ advice }) => advice.flatMap(({ command }) => command ?? []);

function incidentOf(cluster, index = 0) {
  const incident = cluster.incidents()[index];
  const members = cluster.findings().filter(({ incidentId }) => incidentId === incident.id);
  const stored = storedRangeOf(cluster.batches, rangeOfIncident(incident, members, cluster.now()));
  return inPlainText({ ...incident, ...answerIncident(incident, stored) });
}

describe('a quota that is raised', () => {
  function raised() {
    const cluster = watch({ ...limited(30_000), ...sending(1000) });
    const start = cluster.now();
    cluster.poll(30, sending(30_000, 400));
    const before = cluster.between(start, start + 120_000);
    // The poll that sees the new limit still sees the last delays of the old one.
    cluster.poll(1, { ...limited(MIB), ...sending(30_000, 380) });
    cluster.poll(12, { ...limited(MIB), ...sending(90_000) });
    return { cluster, before, after: cluster.between(start, start + 120_000) };
  }

  it('leaves the first minutes with the limit of that time, and withdraws the advice', () => {
    const { before, after } = raised();
    expect(after.summary).toBe(before.summary);
    expect(after.summary).toContain('was throttled by a produce quota of 29.3 KiB/s');
    expect(commands(throttling(before))).toHaveLength(1);
    expect(throttling(after).advice).toEqual([
      { text: expect.stringMatching(/raised from 29.3 KiB\/s to 1 MiB\/s, which ended this/) },
    ]);
  });

  it('ends the incident, which keeps that limit', () => {
    const { cluster } = raised();
    const { summary, causes } = incidentOf(cluster);
    expect(summary).toContain('29.3 KiB/s');
    expect(causes[0].summary).toMatch(/29.3 KiB\/s.* It ended when the quota was raised\.$/);
    expect(commands(causes[0])).toEqual([]);
    expect(cluster.triage({ client: 'app' }).messageForTeam).toContain(
      'What to change: The quota has been raised',
    );
  });

  it('too little is a second spell, and both limits are told', () => {
    const cluster = watch({ ...limited(30_000), ...sending(1000) }).poll(6, sending(30_000, 400));
    cluster.poll(6, { ...limited(60_000), ...sending(60_000, 200) });
    const finding = throttling(cluster.triage());
    expect(finding.summary).toMatch(
      /is being throttled .* 58.6 KiB\/s.* Between .* was throttled .* 29.3 KiB\/s/,
    );
    expect(finding.spells).toMatchObject([{ endSeen: true }, { until: null }]);
    expect([finding.occurrences, commands(finding).length]).toEqual([1, 1]);
  });
});

it.each([
  [60, 0, true],
  [10, 1, false],
])(
  'at %d s polls, a raise after %d calm polls is what ended it: %s',
  (intervalSeconds, calmPolls, endedIt) => {
    const cluster = watch({ intervalSeconds, ...limited(30_000), ...sending(1000) });
    cluster.poll(4, sending(30_000, 400)).poll(calmPolls).poll(4, limited(MIB));
    expect(
      throttling(cluster.triage()).summary.includes('It ended when the quota was raised'),
    ).toBe(endedIt);
  },
);

describe('a finding is not told by one poll alone', () => {
  it('where its culprit changed', () => {
    const waiting = { produceRemoteMeanMs: 200 };
    const cluster = watch().poll(6, { 1: waiting, 2: waiting }).poll(9, { 1: waiting, 3: waiting });
    expect(cluster.triage().summary).toMatch(/follower broker 2.* Between .* follower broker 3/);
  });

  it('where it was far worse earlier', () => {
    const cluster = watch({ ...limited(MIB), ...sending(1000) })
      .poll(4, sending(MIB, 22_500))
      .poll(4, sending(MIB, 50));
    expect(cluster.triage().summary).toMatch(
      /delay of 50 ms\. At its worst, at .* delay of 22\.5 s/,
    );
  });
});

it('a lost broker makes Kafka slow only while its effect lasts', () => {
  const waiting = { produceRemoteMeanMs: 5000 };
  const without3 = orders(3).map((one) => ({
    ...one,
    leader: one.leader === 3 ? 1 : one.leader,
    isr: [1, 2],
  }));
  const cluster = watch()
    .poll(4, { 1: waiting, 2: waiting })
    .poll(40, { live: [1, 2], partitions: without3 });
  const { headline, summary, messageForTeam } = cluster.triage({ topic: 'orders' });
  expect(headline).toBe('Warning: broker down; requests were slow');
  expect(summary).toMatch(
    /^Kafka is fine .* However, broker 3 is out .* ago, writes .* waited up to 5 s .*the cause: broker 3/,
  );
  expect(messageForTeam).toContain('5 s');
  expect(cluster.triage({ topic: 'orders' }, 60).messageForTeam).toContain(
    'What happened: Broker 3 is out',
  );
});

describe('a quota edit that began the throttling', () => {
  const THROTTLED = { ...sending(30_000, 400) };

  it('is named, with the command that takes it back', () => {
    const cluster = watch({ ...limited(5_000_001), ...sending(90_000) });
    const triage = cluster
      .poll(1, limited(30_000))
      .poll(9, { ...limited(30_000), ...THROTTLED })
      .triage();
    expect(triage.summary).toContain('was lowered from 4.77 MiB/s to 29.3 KiB/s');
    expect(commands(throttling(triage))[0]).toMatch(/--add-config producer_byte_rate=5000001$/);
  });

  it('is deleted if it made the rule', () => {
    const generous = quota({ clientId: null }, MIB);
    const cluster = watch({ quotas: [generous], ...sending(90_000) });
    cluster.poll(3, { quotas: [generous, quota({ clientId: 'app' }, 30_000)], ...THROTTLED });
    expect(commands(throttling(cluster.triage()))[0]).toMatch(
      /--entity-name app --delete-config producer_byte_rate$/,
    );
  });

  it('is not one that came while it was throttled already', () => {
    const cluster = watch({ ...limited(60_000), ...sending(1000) }).poll(9, sending(60_000, 100));
    expect(cluster.poll(3, { ...limited(30_000), ...THROTTLED }).triage().summary).toContain(
      'It had begun before an edit',
    );
  });

  it('is not one of long ago, or of another client', () => {
    const other = { quotas: [quota({ clientId: 'app' }, 30_000), quota({ clientId: 'b' }, 9)] };
    const cluster = watch({ ...limited(MIB), ...sending(1000) }).poll(20, limited(30_000));
    expect(cluster.poll(3, { ...other, ...THROTTLED }).triage().summary).not.toContain('edit');
  });
});

it('a past minute has its own figures, however bad it got later', () => {
  const gc = (gcTimeShare) => ({ 1: { gcTimeShare } });
  const cluster = watch().poll(6, gc(0.4)).poll(6, gc(0.15));
  const to = cluster.now();
  cluster.poll(30, gc(0.6));
  const { summary, findings } = cluster.between(to - 30_000, to);
  expect(summary).toBe('Kafka was slow: broker 1 spent 15% of its time collecting garbage.');
  expect(findings[0]).toMatchObject({ severity: 'warning', until: null, facts: { share: 0.15 } });
});

it('a question about a moment leads with it, in the past tense', () => {
  const cluster = watch().poll(6, { 2: { gcTimeShare: 0.2 } });
  const at = cluster.now() - 15_000;
  expect(cluster.poll(9).between(at, at).summary).toMatch(
    /^At 2026-01-05 00:02:15 UTC, Kafka was slow: /,
  );
});

it('a moment that was fine is not headed by the trouble around it', () => {
  const cluster = watch().poll(6);
  const at = cluster.now() - 15_000;
  cluster.poll(6, { 2: { gcTimeShare: 0.2 } }).poll(9);
  const { headline, summary } = leadWithMoment(
    cluster.between(at, at),
    cluster.between(at, cluster.now() - 20_000),
  );
  expect(headline).toBe('At that moment: healthy. Around it: was slow');
  expect(summary).toMatch(
    /^At .*neither slow nor throttling\. At other times in the range: Broker 2 spent 20% .* It held from /,
  );
});

it('a consumer counts for the topic that it read then', () => {
  const reading = (topic) => [
    {
      groupId: 'g',
      protocol: 'classic',
      state: 'Stable',
      committed: [],
      members: [{ clientId: 'app', host: 'h', assignment: [{ topic, partition: 0 }] }],
    },
  ];
  const throttled = { 1: { clients: [client('app', { quotaType: 'fetch', throttleMs: 90 })] } };
  const cluster = watch({
    partitions: [...orders(), partition('audit', 0, { leader: 1 })],
    quotas: [quota({ clientId: 'app' }, MIB, 'consumer_byte_rate')],
    groups: reading('orders'),
  }).poll(6, throttled);
  const [from, to] = [cluster.now() - 40_000, cluster.now()];
  cluster.poll(9, { groups: reading('audit') });
  const verdicts = ['orders', 'audit'].map((topic) => cluster.between(from, to, { topic }).verdict);
  expect(verdicts[0]).toBe('throttled');
  expect(verdicts[1]).not.toMatch(/throttled/);
});

it('a topic that was short of a replica counts after it is deleted', () => {
  const short = partition('gone', 0, { leader: 1, isr: [1, 2] });
  const cluster = watch().poll(6, { partitions: [...orders(), short] });
  const [from, to] = [cluster.now() - 40_000, cluster.now()];
  const { summary, passed } = cluster.poll(9).between(from, to, { topic: 'gone' });
  expect(summary).toContain('Broker 3 was out of sync');
  expect(passed.map(({ kind }) => kind)).not.toContain('under-replicated');
});

describe('an incident keeps its cause', () => {
  it.each([48, 12])('when GC comes %d polls into slow replication', (polls) => {
    const waiting = { produceRemoteMeanMs: 200 };
    const slow = { 1: waiting, 2: waiting };
    const cluster = watch().poll(polls, slow);
    cluster.poll(3, { ...slow, 1: { ...waiting, gcTimeShare: 0.4 } }).poll(4, slow);
    expect(cluster.incidents().map(({ kind }) => kind)).toEqual([
      'slow-replication',
      'gc-pressure',
    ]);
    expect(cluster.listed()).toEqual(['slow-replication on 3', 'gc-pressure on 1']);
  });

  it('when the same leader’s GC comes late, though it could have explained it', () => {
    const slow = { 1: { produceRemoteMeanMs: 200 } };
    const cluster = watch()
      .poll(48, slow)
      .poll(3, { 1: { ...slow[1], gcTimeShare: 0.4 } });
    expect(cluster.incidents().map(({ kind }) => kind)).toEqual([
      'slow-replication',
      'gc-pressure',
    ]);
  });

  it('and a broker that dies after flapping has one of its own', () => {
    const solo = (leader) =>
      partition('solo', 0, { leader, replicas: [3], isr: leader ? [3] : [] });
    const cluster = watch({ partitions: [...orders(), solo(3)] });
    const out = { partitions: [...orders(3), solo(3)] };
    for (let flap = 0; flap < 3; flap++) cluster.poll(3, out).poll(2);
    const lost = orders(3).map((one) => ({
      ...one,
      leader: one.leader === 3 ? 1 : one.leader,
      isr: [1, 2],
    }));
    cluster.poll(3, out).poll(4, { live: [1, 2], partitions: [...lost, solo(null)] });
    expect(cluster.incidents()).toMatchObject([
      { kind: 'isr-flapping', severity: 'warning' },
      { kind: 'broker-down', severity: 'critical' },
    ]);
    expect(incidentOf(cluster, 1).causes.map(({ kind }) => kind)).toEqual([
      'broker-down',
      'partition-offline',
    ]);
  });
});
