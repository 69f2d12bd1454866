import { uniq } from 'es-toolkit';
import { flagsFor } from '@/e2e/process/support/fake-exporter';
import type { TestBed } from '@/e2e/process/support/test-bed';
import { settingsOf } from '@/e2e/scenarios/score';
import { bearer, send } from '@/lib/auth/testing/send';
import { copyBlankDatabase } from '@/lib/store/testing/blank-embedded';
import { openAt } from '@/lib/store/testing/places';
import { markedBatches, MARKED_TEAMS, MARKS } from './marked-history';
import { type Address, pathOf } from './routes-on-disk';

export const TOKENS = {
  operator: 'the-operators-token'.padEnd(32, '0'),
  viewer: 'the-viewers-token'.padEnd(32, '0'),
  red: 'the-first-teams-token'.padEnd(32, '0'),
  blue: 'the-second-teams-token'.padEnd(32, '0'),
};
export type Asker = keyof typeof TOKENS;

/** A server whose clusters are these recordings under marked names, beside the live `default`. */
export async function serveMarked(bed: TestBed, recordings: string[]) {
  await copyBlankDatabase(bed.dataDir);
  const database = await openAt({ dataDir: bed.dataDir });
  const names = new Map<string, string[]>();
  for (const [turn, name] of recordings.entries()) {
    const marked = await markedBatches(name, turn + 1);
    const cluster = {
      name,
      demo: false,
      bootstrap: ['kafka.example:9092'],
      diagnosis: settingsOf({}),
    };
    const id = await database.writer.registerCluster(cluster);
    for (const batch of marked.batches) await database.writer.writePoll(id, batch);
    names.set(name, marked.names);
  }
  await database.close();
  const exporter = await bed.exporter();
  exporter.clients = Object.fromEntries(Object.values(MARKS).map((mark) => [`${mark}-live`, true]));
  const config = {
    auth: { tokens: [TOKENS.operator, { name: 'grafana', token: TOKENS.viewer, role: 'viewer' }] },
    teams: MARKED_TEAMS.map((team, index) => ({
      ...team,
      tokens: [index ? TOKENS.blue : TOKENS.red],
    })),
  };
  const file = bed.write('teams.yml', JSON.stringify(config));
  const { url } = await bed.start(['serve', '--config', file, ...flagsFor(exporter)]);
  return { ...askingAt(url), url, names };
}

export function askingAt(url: string) {
  /** With a body it posts, unless `method` says otherwise. */
  const ask = (who: Asker, path: string, body?: object, method = body ? 'POST' : 'GET') =>
    send(url, path, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        ...bearer(TOKENS[who]),
        ...(body && {
          'content-type': 'application/json',
          accept: 'application/json, text/event-stream',
        }),
      },
    });
  const json = async (who: Asker, path: string) =>
    JSON.parse((await ask(who, `/api/v1${path}`)).body);
  return { ask, json };
}

type Parameter = { name: string; in: string; schema?: { enum?: string[] } };
type Paths = Record<string, { get?: { parameters?: Parameter[] } }>;

export interface Subjects {
  cluster: string;
  range: string;
  incidents: string[];
  /** To ask about as a client, a user, a topic and a group. */
  names: string[];
}

const NAME_PARAMETERS = ['client', 'user', 'topic', 'group', 'q'];

/** What makes a route that needs parameters answer. One that lacks an entry is still asked. */
const NEEDED: Record<string, string[]> = {
  '/series': ['produceThrottleMs', 'handlerIdle', 'lagRecords'].map((name) => `signal=${name}`),
  '/what-if': ['key=producer_byte_rate&value=1024', 'key=consumer_byte_rate&defaultClient=true'],
  '/fit': ['bytesIn=1000000&bytesOut=1000000'],
};

/** Every way to ask one page or route: bare, in each format, and about each name and incident. */
export function pathsOf(
  address: Address,
  paths: Paths,
  { cluster, range, incidents, names }: Subjects,
): string[] {
  const { pattern, isPage } = address;
  const fills = pattern.includes('[topic]')
    ? names.map((topic) => ({ topic: encodeURIComponent(topic) }))
    : pattern.includes('incidents/[id]')
      ? incidents.map((id) => ({ id }))
      : [{}];
  const documented = pattern.replace(/\[(\w+)\]/g, '{$1}');
  const spec = paths[documented] ?? paths[documented.replace('/api/v1', '')];
  const parameters = spec?.get?.parameters?.filter((one) => one.in === 'query') ?? [];
  const takes = (name: string) =>
    isPage ? ASKS_OF_PAGES[pattern]?.includes(name) : parameters.some((one) => one.name === name);
  const formats = parameters.find(({ name }) => name === 'format')?.schema?.enum ?? [];
  const aboutNames = NAME_PARAMETERS.filter(takes).flatMap((key) =>
    names.map((name) => `${key}=${encodeURIComponent(name)}`),
  );
  const needed = Object.entries(NEEDED).find(([end]) => pattern.endsWith(end))?.[1] ?? [''];
  const queries = needed.flatMap((first) =>
    ['', ...formats.map((format) => `format=${format}`), ...aboutNames].map((more) =>
      [range, first, more].filter(Boolean).join('&'),
    ),
  );
  return uniq(
    fills.flatMap((fill) =>
      queries.map((query) => `${pathOf(address, { name: cluster, ...fill })}?${query}`),
    ),
  );
}

const ASKS_OF_PAGES: Record<string, string[]> = {
  '/clusters': ['client'],
  '/clusters/[name]': ['client', 'topic', 'group'],
  '/clusters/[name]/clients/detail': ['client', 'user'],
  '/clusters/[name]/groups': ['group'],
  '/clusters/[name]/isr': ['topic'],
  '/clusters/[name]/quotas/resolve': ['client'],
  '/clusters/[name]/quotas/what-if': ['client'],
};

/** Each marked name in a reply that is not this team's, with the text around it. */
export function leaksIn(text: string, team: 'red' | 'blue'): string[] {
  const others = Object.values(MARKS).filter((mark) => mark !== MARKS[team]);
  return text.match(new RegExp(`.{0,60}(${others.join('|')}).{0,40}`, 'gi')) ?? [];
}
