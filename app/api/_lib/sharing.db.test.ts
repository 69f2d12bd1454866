import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { GET as clients } from '@/app/api/v1/clusters/[name]/clients/route';
import { GET as notes, POST as postNote } from '@/app/api/v1/clusters/[name]/notes/route';
import { GET as triage } from '@/app/api/v1/clusters/[name]/triage/route';
import { loadClients } from '@/lib/queries/clients';
import { asMemberOf, findCluster } from '@/lib/queries/scope';
import { sharedAnswer, timesOf } from '@/lib/queries/sharing/asked';
import { viewerOf } from '@/lib/queries/web';
import { addSilence, endSilence } from '@/lib/store/alerts/silences';
import { shareWithWeb } from '@/lib/store/shared-database';
import { batch, client, node, T0 } from '@/lib/store/testing/batches';
import { describeOnBothDatabases, newCluster } from '@/lib/store/testing/both-databases';
import { defineClusterRoute } from './define-route';

const STEP = 10_000;
const team = (name) => ({ name, clients: [name], users: [], topics: [], consumerGroups: [] });
const thirty = (ask) => Promise.all(Array.from({ length: 30 }, ask));

describeOnBothDatabases('people who ask the same', (database) => {
  let id, name, now, frameReads;

  const poll = (index, usage) =>
    database().writer.writePoll(
      id,
      batch(T0 + index * STEP, {
        nodes: [node(1, { clients: [client('pay', usage), client('shop', 1)] })],
      }),
    );
  const call = (route, query = '', init = {}) =>
    route(new Request(`http://localhost/?${query}`, init), { params: Promise.resolve({ name }) });
  const get = async (...request) => (await call(...request)).json();
  const top = async () =>
    (await get(clients, 'quotaType=produce&sort=-bytesPerSec&limit=1&from=now-15m')).clients[0];

  /** As a page begins. */
  async function open(asked = {}) {
    const viewer = await viewerOf(() => new Headers());
    const found = { ...viewer, cluster: await findCluster(viewer, name) };
    return { ...found, ...timesOf(found, asked) };
  }

  beforeEach(async () => {
    id = await newCluster(database());
    ({ name } = (await database().store.clusters()).find((cluster) => cluster.id === id));
    await poll(0, 100);
    shareWithWeb(database(), { teams: [team('pay'), team('shop')], originOf: () => 'http://own' });
    now = T0 + 1000;
    vi.spyOn(Date, 'now').mockImplementation(() => now++);
    frameReads = vi.spyOn(database().connection.reads.sql, 'bytes');
  });
  afterEach(() => vi.restoreAllMocks());

  test('share one reply to a relative range, at once and until the next poll', async () => {
    const replies = await thirty(top);
    now += 8000;
    expect([...replies, await top()].map((one) => one.bytesPerSec)).toEqual(Array(31).fill(100));
    expect(frameReads).toHaveBeenCalledTimes(1);

    now += 1000;
    await poll(1, 300);
    expect(await top()).toMatchObject({ clientId: 'pay', bytesPerSec: 200 });
    expect(frameReads).toHaveBeenCalledTimes(2);
  });

  test('share the reads of a page, each with a copy of their own', async () => {
    const read = async () => {
      const { store, range } = await open();
      const summaries = await store.clientSummaries(id, range);
      const seen = JSON.stringify(summaries);
      summaries.pop().brokers[0].meanUsage = -1;
      return seen;
    };
    expect(new Set([...(await thirty(read)), await read()]).size).toBe(1);
    expect(frameReads).toHaveBeenCalledTimes(1);
  });

  test('share nothing across roles or teams but the reads under them', async () => {
    const view = await open();
    const members = ['pay', 'shop'].map((own) => asMemberOf(view, [own]));
    const names = async (viewer) => [
      viewer.role,
      ...(await loadClients(viewer)).map(({ clientId }) => clientId),
    ];
    const viewers = [view, { ...view, role: 'viewer' }, ...members];
    const expected = [
      ['operator', 'pay', 'shop'],
      ['viewer', 'pay', 'shop'],
      ['member', 'pay'],
      ['member', 'shop'],
    ];
    expect(await Promise.all(viewers.map(names))).toEqual(expected);
    expect(frameReads).toHaveBeenCalledTimes(1);
    const answers = viewers.map((viewer) => sharedAnswer(viewer, ['names'], names));
    expect(await Promise.all(answers)).toEqual(expected);
  });

  test('share no change, and nothing between two routes', async () => {
    let calls = 0;
    const counting = () =>
      defineClusterRoute({ summary: 'Counts', reply: z.number(), load: async () => ++calls });
    const [one, other] = [counting(), counting()];
    expect([await get(one), await get(one), await get(other)]).toEqual([1, 1, 2]);
    const remove = () => get(one, '', { method: 'DELETE' });
    expect([await remove(), await remove()]).toEqual([3, 4]);
  });

  test('see a note at once', async () => {
    expect((await get(notes)).notes).toEqual([]);
    now += 3000;
    await call(postNote, '', { method: 'POST', body: JSON.stringify({ text: 'Deployed' }) });
    expect((await get(notes)).notes).toMatchObject([{ text: 'Deployed' }]);
  });

  test('begin anew after a silence, its end, a step of a backfill or a late poll', async () => {
    const { writer, connection } = database();
    const writes = [
      () => addSilence(connection.writes, id, { id: 'quiet', since: T0, until: T0 + 60_000 }),
      () => endSilence(connection.writes, id, 'quiet', now),
      () => writer.past(id).save({ begun: [] }),
      () => writer.past(id).save({ begun: [] }),
      () => poll(-1, 100),
    ];
    let computed = 0;
    const ask = async () => sharedAnswer(await open(), [], async () => ++computed);
    for (const [index, write] of writes.entries()) {
      expect([await ask(), await ask()]).toEqual([index + 1, index + 1]);
      await write();
    }
    expect(await ask()).toBe(writes.length + 1);
  });

  test('do not get a failure that is over', async () => {
    vi.spyOn(console, 'error').mockReturnValue();
    frameReads.mockRejectedValueOnce(new Error('The connection broke.'));
    expect((await call(clients)).status).toBe(500);
    expect((await call(clients)).status).toBe(200);
  });

  test('are told when polls have stopped', async () => {
    for (const seconds of [1, 21, 31, 34]) {
      now = T0 + seconds * 1000;
      expect(now - Date.parse((await get(triage)).to)).toBeLessThan(2000);
    }
  });

  test('get the true present when they name a later time than the shared one', async () => {
    const shared = (await open()).now;
    now += 5000;
    expect((await open({ from: String(T0 - 60_000) })).range.to).toBe(shared);
    for (const field of ['from', 'to', 'at']) {
      const named = now - 10;
      expect((await open({ [field]: String(named) })).now).toBeGreaterThan(named);
    }
    const at = now - 61_000;
    expect((await open({ to: 'now-1m', at: String(at) })).moment).toBe(at);
  });
});
