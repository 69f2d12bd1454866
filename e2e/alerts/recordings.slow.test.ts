import { beforeAll, expect, it } from 'vitest';
import { SCENARIOS } from '@/e2e/scenarios/rounds/all';
import { recordingPath } from '@/e2e/scenarios/scenario';
import { createPlanner } from '@/lib/alerts/planner';
import { webhookRoute } from '@/lib/alerts/testing/builders';
import { loadRecording, replayRecording } from '@/lib/collector/recording';
import { operator } from '@/lib/queries/scope';
import { createOutbox } from '@/lib/store/alerts/outbox';
import { DIAGNOSIS, newCluster } from '@/lib/store/testing/both-databases';
import { emptyPlace, openAt, SILENT } from '@/lib/store/testing/places';

let database;
beforeAll(async () => {
  const place = await emptyPlace('postgres');
  database = await openAt(place.location);
  return () => database.close().then(place.remove);
});

it.each(SCENARIOS)(
  '$name, recorded on real brokers, alerts once to each incident',
  async ({ name }) => {
    const recording = await loadRecording(recordingPath(name));
    const linkBytesPerSec = recording.meta.linkBytesPerSec ?? null;
    const id = await newCluster(database);
    const outbox = createOutbox(database.connection.writes);
    const cluster = async () => (await outbox.realClusters()).find((each) => each.id === id);
    const planner = createPlanner([webhookRoute('')], await cluster(), {
      outbox,
      viewer: operator(database.store),
      logger: SILENT,
    });
    for (const batch of replayRecording(recording, { ...DIAGNOSIS, linkBytesPerSec })) {
      await database.writer.writePoll(id, batch);
      await planner.look(await cluster(), 1000);
    }

    const incidents = await database.store.incidents(id, { from: 0, to: Date.now() });
    const messages = (await database.store.deliveries(id)).map(({ message }) => message);
    const expected = incidents.flatMap(({ id, closedAt }) => [
      `firing ${id}`,
      ...(closedAt ? [`resolved ${id}`] : []),
    ]);
    expect(messages.map(({ step, key }) => `${step} ${key}`).sort()).toEqual(expected.sort());
    for (const { finding, verdict } of messages) {
      expect(finding.evidence).not.toEqual([]);
      expect(verdict).not.toBe('unknown');
    }
  },
);
