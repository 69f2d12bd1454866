import { beforeAll, expect, test } from 'vitest';
import { loadIncident } from '@/lib/queries/incident';
import { loadIncidentCharts } from '@/lib/queries/incident-charts';
import { DAY_MS, HOUR_MS } from '@/lib/model/time-range';
import { operator } from '@/lib/queries/scope';
import { shareWithWeb } from '@/lib/store/shared-database';
import { batch, client, finding, incident, node, T0 } from '@/lib/store/testing/batches';
import { describeOnBothDatabases, DIAGNOSIS } from '@/lib/store/testing/both-databases';
import { GET as one } from './clusters/[name]/incidents/[id]/route';
import { GET as list } from './clusters/[name]/incidents/route';

const NAME = '<b>|\n# [x](y)';
const STEP = 10_000;
const [SINCE, UNTIL] = [T0 + 2 * STEP, T0 + 4 * STEP];
const RETENTION = { pollsMs: DAY_MS, fiveMinuteMs: DAY_MS, hourlyMs: DAY_MS };

const call = (route, query, id = 'i1') =>
  route(new Request(`http://localhost/?${new URLSearchParams(query)}`), {
    params: Promise.resolve({ name: 'prod', id }),
  });

function poll(index) {
  const at = T0 + index * STEP;
  const quota = { at, entity: { clientId: NAME }, key: 'producer_byte_rate', before: null };
  return batch(at, {
    admin: { failure: null, quotasRead: true },
    nodes: [node(1, { clients: [client(NAME, 100, at >= SINCE && at <= UNTIL ? 250 : 0)] })],
    quotaChanges: index === 0 ? [{ ...quota, after: 100, initial: true }] : [],
    marks: index === 1 ? [{ at, kind: 'quota-changed', summary: 'The quota was lowered.' }] : [],
  });
}

describeOnBothDatabases('an incident whose samples have expired', (database) => {
  beforeAll(async () => {
    const { writer } = database();
    const cluster = { name: 'prod', demo: false, bootstrap: null, diagnosis: DIAGNOSIS };
    const id = await writer.registerCluster(cluster);
    for (let index = 0; index < 7; index++) await writer.writePoll(id, poll(index));
    const [subject, summary] = [{ clientId: NAME }, `Client “${NAME}” was throttled.`];
    const advice = [{ text: 'Raise it.', command: 'echo ```' }];
    const closing = batch(T0 + HOUR_MS, {
      findings: [finding({ subject, pastSummary: summary, since: SINCE, until: UNTIL, advice })],
      incidents: [incident({ subject, summary, openedAt: SINCE, closedAt: UNTIL })],
    });
    await writer.writePoll(id, closing);
    await writer.maintain(RETENTION, T0 + 500 * DAY_MS);
    shareWithWeb(database());
  });

  test('is listed in the ranges that overlap it', async () => {
    const inRange = async (from) => (await call(list, { from, to: from + STEP })).json();
    expect(await inRange(UNTIL)).toEqual({
      incidents: [
        {
          id: 'i1',
          kind: 'client-throttled',
          severity: 'warning',
          subject: { clientId: NAME },
          summary: expect.stringContaining(NAME),
          openedAt: new Date(SINCE).toISOString(),
          closedAt: new Date(UNTIL).toISOString(),
          outOfSight: false,
          endSeen: true,
          unwatched: false,
          heldMs: UNTIL - SINCE,
          team: null,
        },
      ],
      nextCursor: null,
    });
    expect((await inRange(UNTIL + 1)).incidents).toEqual([]);
  });

  test('keeps its evidence and its timeline', async () => {
    const { findings, timeline } = await (await call(one, {})).json();
    expect(findings).toMatchObject([{ ongoing: false, evidence: [{ observed: '250 ms' }] }]);
    expect(timeline.map(({ kind }) => kind)).toEqual([
      'quota-changed',
      'finding-began',
      'finding-ended',
    ]);
  });

  test('can still be zoomed into, with the limit of that time', async () => {
    const { store } = database();
    const range = { from: UNTIL, to: UNTIL + STEP };
    const scope = { ...operator(store), cluster: await store.cluster('prod'), range };
    expect((await store.clientSummaries(scope.cluster.id, range, {})).length).toBe(0);
    const { chosen } = await loadIncidentCharts(scope, await loadIncident(scope, 'i1'), range);
    expect(chosen[0]).toMatchObject({
      limit: [100, 100],
      series: { lines: [{ peakThrottleMs: [250, 0] }] },
    });
  });

  test('exports as Markdown in which a name stays text', async () => {
    const markdown = await (await call(one, { format: 'markdown' })).text();
    const escaped = String.raw`\<b\>\|\\u000a\# \[x\](y)`;
    expect(markdown).not.toContain('<b>');
    expect(markdown).toContain('(<http://localhost/clusters/prod/incidents/i1>)');
    expect(markdown).toContain('| 2030-01-07 00:00:10 UTC | Quota edit | The quota was lowered. |');
    expect(markdown).toContain(
      `| Throttle time of client “${escaped}” | Broker 1 | 0 ms | 250 ms | 0 ms |`,
    );
    expect(markdown).toContain('````sh\necho ```\n````');
  });

  test('an unknown id is a 404 that names it', async () => {
    const reply = await call(one, {}, 'i2');
    expect([reply.status, (await reply.json()).error.message]).toEqual([
      404,
      expect.stringContaining('“i2”'),
    ]);
  });
});
