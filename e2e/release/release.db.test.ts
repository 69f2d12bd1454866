import { readdirSync } from 'node:fs';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isPlainObject, mapValues, omit, pick } from 'es-toolkit';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { DEFAULT_RETENTION } from '@/lib/model/cluster-settings';
import { DAY_MS } from '@/lib/model/time-range';
import { restore } from '@/lib/store/backup/backup';
import { readBackup } from '@/lib/store/backup/backup-file';
import { shareWithWeb } from '@/lib/store/shared-database';
import { describeEachKind } from '@/lib/store/testing/both-databases';
import { emptyPlace, MIGRATIONS_DIR, openAt } from '@/lib/store/testing/places';
import { readAnswers } from './answers';

const ROUTES = import.meta.glob('../../app/api/v1/clusters/**/route.ts');
const RELEASES = readdirSync(import.meta.dirname).filter((name) => /^\d/.test(name));

/** Calls the handler that Next would call for a path under /api/v1. */
async function ask(path) {
  const url = new URL(`http://localhost/api/v1${path}`);
  for (const [file, load] of Object.entries(ROUTES)) {
    const pattern = file.slice('../../app'.length, -'/route.ts'.length);
    const match = RegExp(`^${pattern.replace(/\[(\w+)]/g, '(?<$1>[^/]+)')}$`).exec(url.pathname);
    if (!match) continue;
    const { GET } = await load();
    return (await GET(new Request(url), { params: Promise.resolve({ ...match.groups }) })).json();
  }
  throw new Error(`No route serves ${path}.`);
}

const without = (value, fields) => {
  if (Array.isArray(value)) return value.map((each) => without(each, fields));
  if (!isPlainObject(value)) return value;
  return mapValues(omit(value, fields), (each) => without(each, fields));
};

const including = (entries, fields) =>
  expect.arrayContaining(entries.map((entry) => expect.objectContaining(pick(entry, fields))));

/** The release kept only the last members, and gave those for any time. Earlier ones are not known. */
const withMembersAsOf = (lastReadAt) => (lag) =>
  lag.measuredAt < lastReadAt ? { ...lag, protocol: null, state: null, members: null } : lag;

/** The release called this client healthy before it had first connected, by its later group. */
const CORRECTED = {
  '/clusters/prod/triage?client=warehouse-export&from=1798576046000&to=1798576080000': {
    verdict: 'unknown',
  },
};

/** A reply's data. Wording that is composed when it is read may change; what was stored may not. */
function dataOf(path, reply, lastReadAt) {
  const route = path.split(/[/?]/)[3];
  if (route === 'triage') {
    const ofIncidents = reply.findings.filter(({ incidentId }) => incidentId);
    const findings = including(ofIncidents, ['kind', 'severity', 'incidentId']);
    return { ...pick(reply, ['verdict', 'from', 'to']), findings, ...CORRECTED[path] };
  }
  if (reply.timeline) return { ...reply, timeline: including(reply.timeline, ['at', 'kind']) };
  if (route === 'groups') {
    return without({ ...reply, groups: reply.groups.map(withMembersAsOf(lastReadAt)) }, ['cause']);
  }
  // The release forgot a deleted topic's partitions, and put those that had been short last.
  if (reply.topics) {
    const counted = (topic) => ({ ...topic, partitions: topic.partitions ?? expect.any(Number) });
    return { ...reply, topics: reply.topics.map(counted) };
  }
  // The release's rates, from offsets alone, did not add up to the topic's. Their shares are the same.
  if (route === 'topics' && reply.partitions) {
    const rescaled = (each) => ({
      ...each,
      ...mapValues(pick(each, ['recordsPerSec', 'bytesPerSec']), (rate) =>
        expect.toSatisfy((now) => Math.abs(now - rate) <= 0.02 * rate),
      ),
      share: expect.closeTo(each.share, 9),
    });
    return { ...reply, partitions: reply.partitions.map(rescaled) };
  }
  if (route === 'partitions') {
    return {
      partitions: expect.arrayContaining(
        reply.partitions.map((each) => expect.objectContaining(each)),
      ),
    };
  }
  if (route === 'quotas') return without(reply, ['label', 'notes']);
  return reply;
}

/** As the release left it: with its own migrations, and no later one. */
async function restoreAsReleased(location, file) {
  const migrationsDir = await mkdtemp(join(tmpdir(), 'brakelight-migrations-'));
  for (const name of (await readBackup(file)).header.migrations) {
    await cp(join(MIGRATIONS_DIR, name), join(migrationsDir, name), { recursive: true });
  }
  await restore({ location, file, migrationsDir });
  await rm(migrationsDir, { recursive: true });
}

const WAYS = {
  'its backup is restored': (location, file) =>
    restore({ location, file, migrationsDir: MIGRATIONS_DIR }),
  'its database is opened in place': restoreAsReleased,
};

for (const release of RELEASES) {
  const { askedAt, replies } = readAnswers(join(import.meta.dirname, release, 'answers.json.gz'));
  const pathsWith = (part) => Object.keys(replies).filter((path) => path.includes(part));
  const lastReadAt = replies[pathsWith('/groups?')[0]].groups[0].measuredAt;

  async function expectSameAnswers(paths) {
    for (const path of paths) {
      expect.soft(await ask(path), path).toMatchObject(dataOf(path, replies[path], lastReadAt));
    }
  }

  describeEachKind(`release ${release}`, (kind) => {
    describe.for(Object.keys(WAYS))('when %s', (way) => {
      let place, database;
      beforeAll(async () => {
        place = await emptyPlace(kind);
        await WAYS[way](place.location, join(import.meta.dirname, release, 'backup.gz'));
        database = await openAt(place.location);
        shareWithWeb(database);
      });
      afterAll(async () => {
        await database?.close();
        await place?.remove();
      });

      function setClock(now) {
        vi.useFakeTimers({ now, toFake: ['Date'] });
        onTestFinished(() => void vi.useRealTimers());
      }

      test('every answer holds the data that the release gave', async () => {
        setClock(askedAt);
        await expectSameAnswers(Object.keys(replies));
      });

      test('a deleted topic that was short of a replica counts until it was deleted', async () => {
        const { id } = await database.store.cluster('prod');
        const [last] = await database.store.partitionsDeleted(
          id,
          { from: 0, to: askedAt },
          { topic: 'shipments' },
        );
        const conditionAt = async (at) => {
          const query = `topic=shipments&partition=0&from=${at - 1000}&to=${at}`;
          return (await ask(`/clusters/prod/partitions?${query}`)).partitions[0]?.condition;
        };
        setClock(askedAt);
        expect(await conditionAt(last.since + 5000)).toBe('under-replicated');
        expect(await conditionAt(askedAt)).toBeUndefined();
      });

      test('once the samples have expired, the silence is over and the incidents remain', async () => {
        const later = askedAt + 500 * DAY_MS;
        setClock(later);
        await database.writer.maintain(DEFAULT_RETENTION, later);
        expect((await ask('/clusters/prod/silences')).silences).toEqual([]);
        await expectSameAnswers([...pathsWith('/incidents?'), ...pathsWith('/quotas/changes')]);
        for (const path of pathsWith('/incidents/')) {
          const stored = replies[path].findings.map((each) => pick(each, ['kind', 'evidence']));
          expect((await ask(path)).findings).toMatchObject(stored);
        }
      });
    });
  });
}
