// The store alone, on the reference fleet: `npm run bench:store -- [BROKERS] [embedded]`. Linux only.
import { readdirSync, readFileSync } from 'node:fs';
import { DEFAULT_RETENTION } from '@/lib/model/cluster-settings';
import { QUOTA_TYPES } from '@/lib/model/quota';
import { DEFAULT_THRESHOLDS } from '@/lib/model/thresholds';
import { DAY_MS, HOUR_MS, MINUTE_MS, type TimeRange } from '@/lib/model/time-range';
import { KINDS } from '@/lib/store/series/kinds';
import { ALL_TIERS, TIERS } from '@/lib/store/series/tiers';
import { T0 } from '@/lib/store/testing/batches';
import { emptyPlace, openAt } from '@/lib/store/testing/places';
import { copyHistory } from './copy-history';
import { CLIENTS_PER_BROKER, fleetPoll, INTERVAL_MS } from './fleet-polls';

const brokers = Number(process.argv[2] ?? 30);
const place = await emptyPlace(process.argv[3] === 'embedded' ? 'embedded' : 'postgres');
const { store, writer, connection, close } = await openAt(place.location);
const pool = connection.writes;

/** Of this process and all that it started, which takes in PostgreSQL. */
function cpuMs(pid = String(process.pid)): number {
  const threads = readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}`);
  return threads.reduce((sum, dir) => {
    const children = readFileSync(`${dir}/children`, 'utf8').split(' ').filter(Boolean);
    const own = parseInt(readFileSync(`${dir}/schedstat`, 'utf8')) / 1e6;
    return sum + own + children.reduce((total, child) => total + cpuMs(child), 0);
  }, 0);
}

async function measureWrites(id: number, polls: number) {
  let spentMs = 0;
  for (let poll = 0; poll < polls; poll++) {
    const batch = fleetPoll(T0 + poll * INTERVAL_MS, brokers);
    const before = cpuMs();
    await writer.writePoll(id, batch);
    if (poll % 6 === 5) await writer.maintain(DEFAULT_RETENTION, batch.at);
    // The first poll stores every name, which happens once in six hours.
    spentMs += (cpuMs() - before) * (poll === 0 ? (polls * INTERVAL_MS) / TIERS[0].partitionMs : 1);
  }
  console.log(`CPU per broker scrape, with folds: ${(spentMs / polls / brokers).toFixed(2)} ms`);
}

async function measureSize() {
  let total = 0;
  for (const tier of ALL_TIERS) {
    const { name, periodMs, partitionMs, retention } = TIERS[tier];
    const [size] = await pool.rows<{ bytes: number; clientShare: number; frames: number }>(
      `SELECT (SELECT sum(pg_total_relation_size(inhrelid))::bigint FROM pg_inherits
               WHERE starts_with(inhrelid::regclass::text, 'frames_' || $2)) AS bytes,
         sum(pg_column_size(frames.*)) FILTER (WHERE kind = $3)::float8 / sum(pg_column_size(frames.*)) AS "clientShare",
         count(DISTINCT at) AS frames
       FROM frames WHERE tier = $1`,
      [tier, name, KINDS.client.code],
    );
    if (!size) continue;
    const bytesEach = size.bytes / size.frames;
    const kept =
      (bytesEach * (DEFAULT_RETENTION[retention] + partitionMs)) / Math.max(periodMs, INTERVAL_MS);
    const perPair = (bytesEach * size.clientShare) / (brokers * CLIENTS_PER_BROKER);
    console.log(
      `${name}: ${perPair.toFixed(2)} bytes a pair, ${(kept / 1e9).toFixed(2)} GB at its fullest`,
    );
    total += kept;
  }
  console.log(`All tiers: ${(total / 1e9).toFixed(2)} GB`);
}

async function measureReads(id: number, now: number) {
  const series = QUOTA_TYPES.map((quotaType) => ({
    clientId: 'service-100',
    user: null,
    quotaType,
  }));
  const signals = ['handlerIdle', 'networkIdle', 'bytesInPerSec', 'bytesOutPerSec'] as const;
  const queries: Record<string, (range: TimeRange) => Promise<unknown>> = {
    clients: (range) => store.clientSummaries(id, range),
    brokers: (range) => store.brokerSummaries(id, range),
    topics: (range) => store.topicSummaries(id, range),
    'partition rates': (range) => store.partitionRates(id, range),
    "a topic's partition rates": (range) => store.partitionRates(id, range, 'topic-1'),
    'client chart': (range) => store.clientSeries(id, range, { series }),
    'broker charts': (range) => store.brokerSeries(id, range, { signals }),
    'topic chart': (range) => store.topicSeries(id, range, { topic: 'topic-1' }),
  };
  const table: Record<string, Record<string, number>> = {};
  for (const [name, query] of Object.entries(queries)) {
    const spans = { '15 min': 15 * MINUTE_MS, '1 h': HOUR_MS, '1 d': DAY_MS, '30 d': 30 * DAY_MS };
    for (const [span, spanMs] of Object.entries(spans)) {
      const durations = [];
      for (let run = 0; run < 5; run++) {
        const started = performance.now();
        await query({ from: now - spanMs, to: now });
        durations.push(Math.round(performance.now() - started));
      }
      (table[name] ??= {})[span] = durations.sort((a, b) => a - b)[2] ?? NaN;
    }
  }
  console.log('Median of five, in ms');
  console.table(table);
}

try {
  const diagnosis = {
    expected: { clients: [], topics: [] },
    linkBytesPerSec: null,
    thresholds: DEFAULT_THRESHOLDS,
  };
  const id = await writer.registerCluster({
    name: 'fleet',
    demo: false,
    bootstrap: null,
    diagnosis,
  });
  const polls = 105;
  const now = T0 + polls * INTERVAL_MS;
  await measureWrites(id, polls);
  await writer.maintain(DEFAULT_RETENTION, T0 + DAY_MS + HOUR_MS);
  await copyHistory(pool, T0, now);
  await measureSize();
  await measureReads(id, now);
} finally {
  await close();
  await place.remove();
}
