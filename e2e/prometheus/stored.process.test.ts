// One real Prometheus holds every case, each under a label of its own.
import type { RequestListener } from 'node:http';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { argumentsThroughShell } from '@/lib/analysis/quotas/testing/shell-words';
import type { FlagValues } from '@/lib/config/flags';
import { loadConfig } from '@/lib/config/load-config';
import { serve } from '@/lib/jmx-exporter-client/testing/servers';
import type { BrokerAddress } from '@/lib/model/admin-snapshot';
import { valueOrNull } from '@/lib/model/outcome';
import type { RawPoll } from '@/lib/model/raw-poll';
import { createLiveSource } from '@/lib/prometheus/live';
import type { PrometheusError } from '@/lib/prometheus/prometheus-error';
import { createPrometheusSource } from '@/lib/prometheus/source';
import { onPath } from '@/scripts/test/programs';
import { END, scraped, type Scraping, START } from './support/history';
import { type Server, startServer } from './support/servers';

const three = (target: (id: number) => Scraping, ids = [1, 2, 3]) =>
  ids.map((id): Scraping => ({ first: 1 + 4 * (id % 3), ...target(id) }));
const hosts = (more = {}, name = 'kafka', ids?: number[]) =>
  three((id) => ({ labels: { job: 'kafka', instance: `${name}-${id}:7071`, ...more } }), ids);
const ports = (id: number) => ({ job: 'kafka', instance: `127.0.0.1:${7070 + id}` });
const ODD = `it's "odd"} or up{a="$(x)`;

const CASES = {
  hosts: hosts(),
  slow: three((id) => ({ labels: ports(id), ownId: id, every: 60, first: 17 * id })),
  ports: three((id) => ({ labels: ports(id) })),
  addresses: three((id) => ({ labels: { job: 'kafka', instance: `10.0.0.${id}:7071` } })),
  labelled: three((id) => ({
    labels: { ...ports(id), broker_id: `${100 + id}`, pod: `kafka-${id}` },
  })),
  twoLabels: three((id) => ({
    labels: { ...ports(id), pod: `kafka-${id}`, host: `broker${id + 6}` },
  })),
  ownIdWins: three((id) => ({ labels: { ...ports(id), pod: `kafka-${id - 1}` }, ownId: id })),
  byNode: three((id) => ({ labels: { ...ports(id), node: `${id + 4}` } })),
  withoutUp: hosts().map((target) => ({ ...target, hasUp: false })),
  jobEach: three((id) => ({ labels: { ...ports(id), job: `kafka-${id}` } })),
  replicas: ['a', 'b'].flatMap((replica, index) =>
    hosts({ prometheus_replica: replica }).map((target) => ({
      ...target,
      first: (target.first ?? 0) + 3 * index,
      last: index === 0 ? 140 : 300,
    })),
  ),
  twoJobs: [...hosts(), ...hosts({ job: 'jmx' }).map((target) => ({ ...target, every: 30 }))],
  newPod: [
    ...three((id) => ({
      labels: { job: 'kafka', instance: `10.0.0.${id}:9404`, pod: `kafka-${id}` },
      last: id === 2 ? 100 : 300,
    })),
    { labels: { job: 'kafka', instance: '10.0.9.9:9404', pod: 'kafka-2' }, first: 200 },
  ],
  down: three((id) => ({
    labels: { job: 'kafka', instance: `kafka-${id}:7071` },
    isDown: (second) => id === 3 || (id === 2 && second > 100 && second < 150),
  })),
  neighbours: [
    ...hosts(),
    { labels: { job: 'kafka', instance: 'controller-9:7071' }, kind: 'controller', ownId: 9 },
    { labels: { job: 'kafka', instance: 'connect-4:7071' }, kind: 'other' },
    {
      labels: { job: 'kafka-exporter', instance: 'kafka-exporter-5:9308' },
      kind: 'other',
      more: () => [
        ['kafka_topic_partition_under_replicated_partition', { topic: 't', partition: '0' }, 0],
      ],
    },
  ],
  byCluster: [...hosts({ cluster: ODD }), ...hosts({ cluster: 'b' })],
  byJob: [...hosts({ job: 'a' }, 'a'), ...hosts({ job: 'b' }, 'b')],
  byName: [...hosts({}, 'prod'), ...hosts({}, 'stage')],
  bySite: ['eu', 'us'].flatMap((site, index) =>
    hosts({ site }).map((target) => ({ ...target, startedAt: START - 1e6 * (index + 1) })),
  ),
  otherIds: [...hosts({ job: 'a' }), ...hosts({ job: 'b' }, 'kafka', [4, 5, 6])],
  // Both have the same pods' names, and only `b` is there in the first two minutes.
  younger: ['a', 'b'].flatMap((job) =>
    three((id) => ({
      labels: { job, pod: `kafka-${id}`, instance: `${job}.host${id}:7071` },
      first: job === 'a' ? 150 : 2,
    })),
  ),
  samePods: ['a', 'b'].flatMap((job, index) =>
    three((id) => ({
      labels: { ...ports(id + 3 * index), job, pod: `kafka-${id}` },
      startedAt: 1.7e12,
    })),
  ),
  sameIds: [1, 2, 3, 4].map((port) => ({ labels: ports(port), ownId: 1 + (port % 2) })),
} satisfies Record<string, Scraping[]>;

type Case = keyof typeof CASES;
const at = (...names: string[]) =>
  names.map((host, index) => ({ id: 11 + index, host, port: 9092, rack: null }));

describe.skipIf(!onPath('promtool'))('history in Prometheus', () => {
  let server: Server;
  beforeAll(async () => {
    const history = Object.entries(CASES).flatMap(([name, targets]) =>
      (targets as Scraping[]).flatMap((each) =>
        scraped({ ...each, labels: { ...each.labels, case: name } }),
      ),
    );
    server = await startServer({ history, flags: ['--storage.tsdb.retention.time=100y'] });
  });
  afterAll(() => server?.remove());

  const settingsOf = (name: Case, flags: FlagValues = {}) =>
    loadConfig({ prometheus: server.url, selector: `{case="${name}"}`, ...flags }, {}).clusters[0]!;

  async function read(name: Case, flags?: FlagValues, brokers?: BrokerAddress[], from = START + 1) {
    const source = createPrometheusSource(settingsOf(name, flags));
    onTestFinished(() => source.close());
    const polls: RawPoll[] = [];
    const options = { signal: new AbortController().signal, brokers };
    for await (const poll of source.polls({ from, to: END + 1 }, options)) polls.push(poll);
    return polls;
  }

  const refusal = (reading: Promise<unknown>) =>
    reading.then(
      () => expect.unreachable('It was read.'),
      (error: PrometheusError) => error,
    );
  const idsIn = (polls: RawPoll[]) =>
    [...new Set(polls.flatMap(({ scrapes }) => scrapes.map(({ nodeId }) => nodeId)))].sort();
  /** A letter a poll: read, pending, down, stale or partial. */
  const storyOf = (polls: RawPoll[], id: number) =>
    polls
      .map(({ scrapes }) => scrapes.find(({ nodeId }) => nodeId === id)?.outcome)
      .map((got) => (!got ? '.' : got.ok ? 'r' : got.failure.code.replace('target-', '')[0]))
      .join('');
  async function readPasted(name: Case, snippet = '') {
    const [flag, value] = await argumentsThroughShell(`brakelight ${snippet}`);
    return read(name, flag === '--selector' ? { selector: value } : { brokerLabel: value });
  }

  test('each scrape is one poll, at the interval that is found, with its own samples', async () => {
    const polls = await read('hosts');
    expect(polls.map(({ scheduledAt }) => (scheduledAt - START) / 15_000)).toEqual(
      Array.from({ length: 20 }, (_, index) => index + 1),
    );
    const second = polls.map(({ scrapes }) => scrapes.find(({ nodeId }) => nodeId === 2)!);
    const bytes = second.map(
      ({ outcome }) =>
        valueOrNull(outcome)?.readings.find(({ metric }) => metric === 'bytesIn')?.value,
    );
    expect(bytes).toEqual(polls.map((_, index) => 1000 * (1009 + 15 * index)));
    expect(second[0]?.scrapedAt).toBe(START + 9000);
    expect(await read('hosts', {}, [], START + 150_000)).toEqual(polls.slice(9));
    const slow = await read('slow');
    expect([slow[0]?.intervalMs, storyOf(slow, 3)]).toEqual([60_000, 'rrrrr']);
  });

  test.each<[Case, number[]]>([
    ['labelled', [101, 102, 103]],
    ['ownIdWins', [1, 2, 3]],
    ['byNode', [5, 6, 7]],
    ['withoutUp', [1, 2, 3]],
    ['jobEach', [1, 2, 3]],
    ['twoJobs', [1, 2, 3]],
    ['replicas', [1, 2, 3]],
  ])('%s: one cluster is found with no more flags', async (name, ids) => {
    const polls = await read(name);
    expect(idsIn(polls)).toEqual(ids);
    for (const id of ids) expect(storyOf(polls, id)).toMatch(/^r{9,}\.?r{9,}$/);
  });

  test('only brokers are brokers', async () => {
    const [poll] = await read('neighbours');
    expect(poll?.scrapes.map(({ role, nodeId }) => `${role} ${nodeId}`)).toEqual([
      ...['broker 1', 'broker 2', 'broker 3', 'controller 9'],
    ]);
  });

  test('a failed scrape and a missing one are blind spots, and a new pod is the same broker', async () => {
    const down = await read('down');
    expect(storyOf(down, 2)).toBe('rrrrrrrdddrrrrrrrrrr');
    expect(storyOf(down, 3)).toBe('d'.repeat(20));
    expect(storyOf(await read('newPod'), 2)).toBe('rrrrrrr..ssssrrrrrrr');
  });

  test('no id is made up from a port or an address', async () => {
    for (const name of ['ports', 'addresses'] as const) {
      expect((await refusal(read(name))).message).toContain('nothing says which broker is which');
      expect((await refusal(read(name, { brokerLabel: 'instance' }))).code).toBe('ambiguous');
    }
    const byHost = await read('addresses', {}, at('10.0.0.3', '10.0.0.2', '10.0.0.1'));
    expect(byHost[0]?.scrapes.find(({ nodeId }) => nodeId === 11)?.url).toBe('10.0.0.3:7071');
    expect(
      idsIn(await read('hosts', {}, at('kafka-1.prod', 'kafka-2.prod', 'kafka-3.prod'))),
    ).toEqual([11, 12, 13]);
    expect((await refusal(read('hosts', {}, at('x', 'y', 'z')))).code).toBe('ambiguous');
    const metrics = '5=127.0.0.1:7071,6=127.0.0.1:7072,7=127.0.0.1:7073';
    expect(idsIn(await read('ports', { metrics }))).toEqual([5, 6, 7]);
  });

  test('two labels that could hold the id are offered as flags', async () => {
    const { fixes } = await refusal(read('twoLabels'));
    const ids = await Promise.all(fixes.map(({ snippet }) => readPasted('twoLabels', snippet)));
    expect(ids.map(idsIn).sort()).toEqual([
      [1, 2, 3],
      [7, 8, 9],
    ]);
    expect((await refusal(read('hosts', { brokerLabel: 'pdo' }))).message).toContain(
      'no label pdo',
    );
  });

  test.each<Case>(['byCluster', 'byJob', 'byName', 'bySite', 'samePods'])(
    '%s: two clusters are offered as flags, each of which reads one',
    async (name) => {
      const { code, fixes } = await refusal(read(name));
      expect([code, fixes.length]).toEqual(['ambiguous', 2]);
      for (const { snippet } of fixes) {
        const polls = await readPasted(name, snippet);
        expect([idsIn(polls), storyOf(polls, 1)]).toEqual([[1, 2, 3], 'r'.repeat(20)]);
      }
    },
  );

  test('different ids do not make two jobs one cluster, unless the user or Kafka says so', async () => {
    const { fixes } = await refusal(read('otherIds'));
    const all = await Promise.all(fixes.map(({ snippet }) => readPasted('otherIds', snippet)));
    expect(all.map((polls) => idsIn(polls).join(''))).toEqual(['123', '456', '123456']);
    const kafkas = await read('byJob', {}, at('b-1', 'b-2', 'b-3'));
    expect(kafkas[0]?.scrapes.map(({ url }) => url)).toEqual(['b-1:7071', 'b-2:7071', 'b-3:7071']);
    expect((await refusal(read('sameIds'))).message).toContain('have the same id');
  });

  test('the cluster that was chosen is not swapped for another at a time when it was not there', async () => {
    const source = createPrometheusSource(settingsOf('younger'));
    onTestFinished(() => source.close());
    const brokers = at('a.host1', 'a.host2', 'a.host3');
    const urlsIn = async (from: number, to: number) => {
      const urls = new Set<string>();
      const options = { signal: new AbortController().signal, brokers };
      for await (const { scrapes } of source.polls({ from, to }, options))
        for (const { url } of scrapes) urls.add(url);
      return [...urls];
    };
    expect(await urlsIn(START + 200_000, END)).toEqual(brokers.map(({ host }) => `${host}:7071`));
    expect(await urlsIn(START, START + 100_000)).toEqual([]);
  });

  test('live polls take each scrape once, and go blind when the scrapes end', async () => {
    const live = createLiveSource(settingsOf('hosts'));
    onTestFinished(() => live.close());
    const polls: RawPoll[] = [];
    for (const second of [270, 272, 285, 300, 315, 330, 345]) {
      const round = await live.read(START + second * 1000, []);
      polls.push({ scheduledAt: 0, intervalMs: 0, admin: null, slowAdmin: null, ...round });
    }
    expect([live.intervalMs(), storyOf(polls, 2)]).toEqual([15_000, 'r.rr..s']);
  });

  /** `meddle` may answer in Prometheus's place, and returns whether it did. */
  async function behindProxy(
    meddle: (...args: Parameters<RequestListener>) => unknown,
    edit = (text: string) => text,
  ) {
    const load = { now: 0, most: 0 };
    const url = await serve((request, response) => {
      if (meddle(request, response)) return;
      load.most = Math.max(load.most, ++load.now);
      void fetch(server.url + request.url?.replace('/prefix', '')).then(async (reply) => {
        const text = edit(await reply.text());
        load.now--;
        response.writeHead(reply.status).end(text);
      });
    }, '/prefix');
    return { url, load };
  }
  const queryOf = ({ url = '' }) => new URLSearchParams(url.split('?')[1]).get('query') ?? '';

  const spanOf = (request: { url?: string }) => Number(/\[(\d+)s\]$/.exec(queryOf(request))?.[1]);

  test('a prefix, a login and a tenant are sent, one query at a time, and no secret is shown', async () => {
    const { url, load } = await behindProxy(({ url: path, headers }, response) => {
      const login = Buffer.from(headers.authorization?.slice(6) ?? '', 'base64').toString();
      if (
        login === 'me:p@ss' &&
        headers['x-scope-orgid'] === 'blue' &&
        path?.startsWith('/prefix/api/')
      )
        return;
      return response
        .writeHead(400)
        .end(JSON.stringify({ error: `bad ${login} ${headers.authorization}` }));
    });
    const as = (password: string) => ({
      prometheus: `${url.replace('//', `//me:${password}@`)}/graph?g0.expr=up`,
      prometheusTenant: 'blue',
    });
    const [first, second] = await Promise.all([
      read('hosts', as('p%40ss')),
      read('slow', as('p%40ss')),
    ]);
    expect([first?.length, second?.length, load.most]).toEqual([20, 5, 1]);
    expect((await refusal(read('hosts', as('wrong')))).message).toContain('“bad me:*** Basic ***”');
  });

  test('a query that is refused for size is split, and gives the same polls', async () => {
    const { url } = await behindProxy((request, response) => {
      const query = queryOf(request);
      const isLong = query.includes('bytesin') && spanOf(request) > 130;
      const isWide = query.includes('bytesin') && query.includes('instance=~');
      const error = isLong
        ? 'query processing would load too many samples'
        : 'the limit of max-series';
      return (
        (isLong || isWide) &&
        response.writeHead(422).end(JSON.stringify({ status: 'error', error }))
      );
    });
    expect(await read('hosts', { prometheus: url })).toEqual(await read('hosts'));
  });

  test('a 422 in any words, and a limit on the time of a list, are split too', async () => {
    const { url } = await behindProxy((request, response) => {
      const asked = new URLSearchParams(request.url?.split('?')[1]);
      const listed = Number(asked.get('end')) - Number(asked.get('start'));
      const isLong = listed > 1200 || spanOf(request) > 2000;
      return isLong && response.writeHead(422).end('{"status":"error","error":"no"}');
    });
    expect(await read('hosts', { prometheus: url })).toEqual(await read('hosts'));
  });

  test('a large query that a gateway keeps giving up on is split', async () => {
    const { url } = await behindProxy(
      (request, response) => spanOf(request) > 3000 && response.writeHead(503).end(),
    );
    expect(await read('hosts', { prometheus: url })).toEqual(await read('hosts'));
  }, 60_000);

  test('a warning makes a blind spot, and Retry-After is heeded', async () => {
    const warned = await behindProxy(
      () => false,
      (text) => text.replace(/\}$/, ',"warnings":["a store is down"]}'),
    );
    const live = createLiveSource(settingsOf('hosts', { prometheus: warned.url }));
    const [scrape] = (await live.read(END, [])).scrapes;
    expect(scrape?.outcome).toMatchObject({
      failure: { code: 'partial', message: expect.stringContaining('a store is down') },
    });

    let asked = 0;
    const busy = await behindProxy(
      (_, response) => (asked++, response.writeHead(429, { 'retry-after': '600' }).end()),
    );
    const patient = createLiveSource(settingsOf('hosts', { prometheus: busy.url }));
    await patient.read(END, []);
    const { scrapes } = await patient.read(END, at('kafka-1'));
    expect([asked, scrapes[0]?.outcome]).toMatchObject([
      1,
      { failure: { message: expect.stringContaining('HTTP 429') } },
    ]);
    for (const source of [live, patient]) source.close();
  });
});
