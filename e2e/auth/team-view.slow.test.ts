import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { flagsFor } from '@/e2e/process/support/fake-exporter';
import { TestBed } from '@/e2e/process/support/test-bed';
import { restore } from '@/lib/store/backup/backup';
import { MIGRATIONS_DIR } from '@/lib/store/testing/places';
import { MARKS } from './support/marked-history';
import { ADDRESSES } from './support/routes-on-disk';
import { askingAt, leaksIn, pathsOf, serveMarked, TOKENS } from './support/team-walk';

// The walk of team-view.process.test.ts, over more kinds of fault, for both teams and every name.
const RECORDINGS = [
  'throttled-and-saturated-strong',
  'under-min-isr-strong',
  'transaction-stuck-strong',
  'oversized-batch-strong',
  'records-expiring-strong',
  'reassignment-strong',
];
const READ = ADDRESSES.filter(({ methods }) => methods.includes('GET'));

describe.each(RECORDINGS)('%s', (cluster) => {
  const bed = new TestBed();
  let server, paths;
  beforeAll(async () => {
    server = await serveMarked(bed, [cluster]);
    ({ paths } = await server.json('operator', '/openapi.json'));
  }, 600_000);
  afterAll(() => bed.close());

  test.each(['red', 'blue'] as const)(
    'shows team %s no other name',
    async (team) => {
      const range = 'from=now-1h';
      const listed = await server.json('operator', `/clusters/${cluster}/incidents?${range}`);
      const incidents = listed.incidents.map(({ id }) => id);
      const names = server.names.get(cluster).filter((name) => name.startsWith(MARKS[team]));
      for (const address of READ) {
        for (const path of pathsOf(address, paths, { cluster, range, incidents, names })) {
          const { status, body } = await server.ask(team, path);
          expect.soft([path, status < 500, leaksIn(body, team)]).toEqual([path, true, []]);
        }
      }
    },
    600_000,
  );
});

test('the sentences that the first release stored name nobody else either', async () => {
  const old = new TestBed();
  onTestFinished(() => old.close());
  const file = join(import.meta.dirname, '../release/0.1.0/backup.gz');
  await restore({ location: { dataDir: old.dataDir }, file, migrationsDir: MIGRATIONS_DIR });
  const team = {
    name: 'shop',
    clients: ['storefront'],
    consumerGroups: ['fulfilment'],
    tokens: [TOKENS.red],
  };
  const config = old.write(
    'config.yml',
    JSON.stringify({ auth: { tokens: [TOKENS.operator] }, teams: [team] }),
  );
  const { url } = await old.start(['serve', '--config', config, ...flagsFor(await old.exporter())]);
  const { ask, json } = askingAt(url);
  const { paths } = await json('operator', '/openapi.json');
  const others =
    /Käse|K%C3%A4se|alice|warehouse-export|log-shipper|page-views|shipments|order-history|analytics/;
  const range = 'from=1798570000000&to=1798580000000';
  const incidentsOf = async (who) =>
    (await json(who, `/clusters/prod/incidents?${range}`)).incidents;
  expect(JSON.stringify(await incidentsOf('operator'))).toMatch(others);
  expect(JSON.stringify(await incidentsOf('red'))).toMatch(/mostly from client “\(no team \d+\)”/);

  const incidents = (await incidentsOf('operator')).map(({ id }) => id);
  for (const address of READ) {
    for (const path of pathsOf(address, paths, {
      cluster: 'prod',
      range,
      incidents,
      names: ['storefront', 'fulfilment'],
    })) {
      const { status, body } = await ask('red', path);
      expect.soft([path, status < 500, others.exec(body)?.[0]]).toEqual([path, true, undefined]);
    }
  }
}, 600_000);
