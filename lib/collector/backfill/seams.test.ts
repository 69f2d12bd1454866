import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { RawPoll } from '@/lib/model/raw-poll';
import { loadRecording } from '../recording';
import { history, metricsAlone, story } from './testing/seams';

const load = async (name: string) =>
  (await loadRecording(join(import.meta.dirname, `../../../recordings/${name}.json.br`))).polls;
const timesOf = (polls: RawPoll[]) => polls.map(({ scheduledAt }) => scheduledAt);
const from = (start: number) => ({ from: start, to: Infinity });

describe.each(['handlers-strong', 'flapping-strong'])('%s', (name) => {
  it('is told the same wherever a day ends', async () => {
    const polls = metricsAlone(await load(name));
    const times = timesOf(polls);
    const last = times.at(-1)!;
    const whole = story(history(polls).poll(from(0)).stored());
    expect(whole.incidents).not.toEqual([]);
    for (const midnight of times.slice(1, -1).filter((_, index) => index % 8 === 5)) {
      const days = history(polls)
        .poll(from(last))
        .backfill({ from: midnight, to: last + 1 })
        .backfill({ from: 0, to: midnight });
      expect(story(days.stored()), `at ${midnight - times[0]!} ms`).toEqual(whole);
    }
  });
});

it('joins what the brokers counted to what the admin API then names', async () => {
  const polls = await load('stable-shrink-strong');
  const [whole] = history(polls)
    .poll(from(0))
    .stored()
    .findings.filter(({ kind }) => kind === 'under-replicated');
  const start = timesOf(polls).filter((at) => at > whole.since)[5]!;
  const { findings, incidents } = history(polls)
    .poll(from(start))
    .backfill({ from: 0, to: start })
    .stored();

  const joined = findings.filter(({ kind }) => kind === 'under-replicated');
  expect(joined).toMatchObject([{ key: whole.key, lastHeldAt: whole.lastHeldAt }]);
  expect(joined[0].since).toBeLessThan(start);
  expect(incidents.filter(({ id }) => id === joined[0].incidentId)).toMatchObject([
    { unseenMs: 0 },
  ]);
});

it('leaves a finding that only the admin API can see as it was', async () => {
  const polls = await load('stable-shrink-strong');
  const advised = (cluster) =>
    cluster
      .stored()
      .findings.filter(({ kind }) => kind === 'no-default-quota' || kind === 'risky-config');
  const [{ since }] = advised(history(polls).poll(from(0)));
  const later = timesOf(polls).filter((at) => at > since);
  const outage = { from: later[3]!, to: later.at(-2)! };
  const cluster = history(polls).poll({ from: 0, to: outage.from }).restart().poll(from(outage.to));
  const before = advised(cluster);

  expect(before).not.toEqual([]);
  expect(advised(cluster.backfill(outage))).toEqual(before);
});
