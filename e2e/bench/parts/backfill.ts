import { sum } from 'es-toolkit';
import { waitFor } from '@/e2e/lab/wait';
import { HOUR_MS, MINUTE_MS, SECOND_MS } from '@/lib/model/time-range';
import { operator } from '@/lib/queries/scope';
import { loadVerdict } from '@/lib/queries/verdict';
import { CLIENTS_PER_BROKER, REFERENCE_BROKERS } from '../fleet/shape';
import { fastClock } from '../support/bed';
import { MOST_COLLECTOR_MB } from '../support/cost';
import { runPrometheus } from '../support/prometheus';
import { atMost, noted, type Part } from '../support/rows';
import { cpuMs, ownResidentMb, peakResidentMb } from '../support/usage';
import { fleetDay, PRESENT } from '../tsdb/fleet-day';

/** The target, after which it is not waited for. */
const MOST_SECONDS = 600;

/** The sum of one of Prometheus's own counters over its query API. */
async function apiTotal(url: string, counter: string): Promise<number> {
  const page = await (await fetch(`${url}/metrics`)).text();
  const lines = page.matchAll(RegExp(`^${counter}\\{.*handler="/api/.*\\} (\\S+)$`, 'gm'));
  return sum([...lines].map(([, value]) => Number(value)));
}

/** A collector's first start on a Prometheus that holds a day of the fleet. */
export const backfill: Part = async (bed, { backfill: duration = '1d' }) => {
  const prometheus = await runPrometheus(bed, {}, fleetDay());
  const { location, database, pid: postgresPid } = await bed.postgres();
  const { store } = database;
  const before = { prometheus: cpuMs(prometheus.pid), postgres: cpuMs(postgresPid) };
  const idleMb = ownResidentMb(prometheus.pid);
  let [busiestMb, readShare] = [idleMb, 0];

  const startedMs = performance.now();
  const secondsSoFar = () => (performance.now() - startedMs) / SECOND_MS;
  const flags = ['--name', 'fleet', '--prometheus', prometheus.url, '--backfill', duration];
  const collector = await bed.run(['collect', ...flags], location, fastClock(1, PRESENT));
  const cluster = await waitFor('the cluster', () => store.cluster('fleet'));

  async function readBackTo(from: number) {
    async function isRead() {
      busiestMb = Math.max(busiestMb, ownResidentMb(prometheus.pid));
      const { progress } = (await store.backfill(cluster.id)) ?? {};
      readShare = progress?.readShare ?? 0;
      return secondsSoFar() > MOST_SECONDS || progress?.unread.every(({ to }) => to <= from);
    }
    await waitFor('the backfill', isRead, { timeoutMs: HOUR_MS, everyMs: 200 });
  }

  /** Figures from a run that left polls out would flatter. */
  async function answerSince(from: number, what: string) {
    const range = { from, to: PRESENT - MINUTE_MS };
    const scope = { ...operator(store), cluster, range, now: PRESENT };
    const { verdict, measuredSeconds, findings } = await loadVerdict(scope);
    const throttled = findings.filter(({ kind }) => kind === 'client-throttled').length;
    const unmeasured = (range.to - range.from) / SECOND_MS - measuredSeconds;
    const figure = `${verdict}, ${throttled} findings, ${Math.round(unmeasured)} s unmeasured`;
    const met = verdict === 'throttled' && throttled === 3 && unmeasured < 60;
    return { what, figure, target: { text: 'one finding for each of 3 clients', met } };
  }

  await readBackTo(PRESENT - HOUR_MS);
  const ofHour = await answerSince(PRESENT - HOUR_MS, 'The answer for that hour');
  const hourSeconds = secondsSoFar();
  console.error(`The last hour took ${Math.round(hourSeconds)} s`);
  await readBackTo(0);
  const daySeconds = secondsSoFar();
  const rows = [
    atMost('The last hour is answerable after', hourSeconds, 30, 's'),
    atMost(`${duration} is backfilled and folded after`, daySeconds, MOST_SECONDS, 's'),
    noted('Read by then', 100 * readShare, '%'),
    atMost('Collector: peak memory', peakResidentMb(collector.pid), MOST_COLLECTOR_MB, 'MB'),
    noted('Collector: CPU', cpuMs(collector.pid) / SECOND_MS, 's'),
    noted('PostgreSQL: CPU', (cpuMs(postgresPid) - before.postgres) / SECOND_MS, 's'),
    noted('Prometheus: CPU', (cpuMs(prometheus.pid) - before.prometheus) / SECOND_MS, 's'),
    noted('Prometheus: its own memory, before', idleMb, 'MB'),
    noted('Prometheus: its own memory, at most', busiestMb, 'MB'),
    noted('Prometheus: peak with the files it maps', peakResidentMb(prometheus.pid), 'MB'),
    noted(
      'Prometheus: requests',
      await apiTotal(prometheus.url, 'prometheus_http_requests_total'),
      '',
    ),
    noted(
      'Prometheus: sent',
      (await apiTotal(prometheus.url, 'prometheus_http_response_size_bytes_sum')) / 1e6,
      'MB',
    ),
  ];

  const from = (await store.cluster('fleet'))?.firstPollAt ?? PRESENT;
  const clients = await store.clientSummaries(cluster.id, { from, to: PRESENT });
  const pairs = sum(clients.map(({ brokers }) => brokers.length));
  const all = 2 * CLIENTS_PER_BROKER * REFERENCE_BROKERS;
  return [
    ...rows,
    ofHour,
    await answerSince(from, 'The answer for all of it'),
    atMost('Client series that were not stored', all - pairs, 0, ''),
  ];
};
