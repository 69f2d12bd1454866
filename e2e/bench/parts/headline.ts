import { setTimeout as sleep } from 'node:timers/promises';
import { mapValues, mean } from 'es-toolkit';
import { INTERVAL_MS, REFERENCE_BROKERS as brokers } from '../fleet/shape';
import { everythingOn } from '../headline/everything-on';
import { startPeers } from '../headline/peers';
import { timeTopClients, topClientsOfPeer, topClientsOfServe } from '../headline/top-clients';
import { pollsStored, refuseFailures } from '../support/bed';
import type { Prometheus } from '../support/prometheus';
import { atMost, figureOf, noted, type Part } from '../support/rows';
import { cpuMs, mainThreadCpuMs, proportionalMb, residentMb } from '../support/usage';

const FULL = { warmUpPolls: 20, polls: 15, queries: 5 };
const SHORT = { warmUpPolls: 6, polls: 6, queries: 2 };
const POLLS_BEFORE_PAGE_VIEW = 3;
/** Not a divisor of the interval, so that memory is read at every point of a poll. */
const MEMORY_EVERY_MS = 2300;

/** The triage page and the files that it names, as a browser would ask for them. */
async function viewPage(url: string, headers: HeadersInit): Promise<void> {
  const read = async (path: string) => {
    const response = await fetch(url + path, { headers, redirect: 'manual' });
    if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
    return response.text();
  };
  const files = (await read('/clusters/default')).match(/\/_next\/static\/[^"\\]+/g);
  await Promise.all([...new Set(files)].map(read));
}

/** The mean of each reading over that time. */
async function meansOver<Name extends string>(ms: number, readers: Record<Name, () => number>) {
  const readings: Record<Name, number>[] = [];
  const end = Date.now() + ms;
  while (Date.now() < end) {
    readings.push(mapValues(readers, (read) => read()));
    await sleep(Math.min(MEMORY_EVERY_MS, end - Date.now()));
  }
  return mapValues(readers, (_, name) => mean(readings.map((reading) => reading[name])));
}

async function refuseMissedScrapes(name: string, peer: Prometheus, polls: number): Promise<void> {
  const scrapes = await peer.ask(`sum(sum_over_time(up[${(polls * INTERVAL_MS) / 1000}s]))`);
  if (Math.abs(scrapes - polls * brokers) > brokers)
    throw new Error(`${name} made ${scrapes} scrapes of ${polls * brokers}.`);
}

/** `serve` and its PostgreSQL beside both peers, all reading one fleet at once on the real clock. */
export const headline: Part = async (bed, { capture, short }) => {
  const { warmUpPolls, polls, queries } = short ? SHORT : FULL;
  const shape = { brokers, capture };
  const [server, fleet] = [await bed.emptyPostgres(), await bed.fleet(shape)];
  const { path, headers } = await everythingOn(bed, fleet);
  const peers = await startPeers(bed, fleet, shape);
  const serve = await bed.run(['serve', '--config', path], server.location, null);

  const warm = sleep(warmUpPolls * INTERVAL_MS);
  await sleep(POLLS_BEFORE_PAGE_VIEW * INTERVAL_MS);
  await viewPage(serve.url, headers);
  await warm;

  const pids = mapValues({ ...peers, serve, postgres: server }, ({ pid }) => pid);
  const readCpu = () => ({ ...mapValues(pids, cpuMs), mainThread: mainThreadCpuMs(serve.pid) });
  const before = readCpu();
  const mb = await meansOver(polls * INTERVAL_MS, {
    ...mapValues(pids, (pid) => () => proportionalMb(pid)),
    resident: () => residentMb(serve.pid),
  });
  const ms = mapValues(readCpu(), (total, name) => (total - before[name]) / (polls * brokers));

  const [topMs = NaN, ...peersTopMs] = await timeTopClients(
    [topClientsOfServe(serve, headers), ...Object.values(peers).map(topClientsOfPeer)],
    queries,
  );
  for (const [name, peer] of Object.entries(peers)) await refuseMissedScrapes(name, peer, polls);
  const postgres = await bed.connect(server);
  if ((await pollsStored(postgres, 0)) < warmUpPolls + polls) throw new Error('Polls were missed.');
  await refuseFailures(postgres, warmUpPolls);

  const row = (name: string, cpu: number, memory: number, top = NaN) => ({
    what: `${name}: CPU a scrape, memory (PSS), top 20 clients`,
    figure: [figureOf(cpu, 'ms'), figureOf(memory, 'MB'), figureOf(top, 'ms')].join(', '),
  });
  const [totalMs, totalMb] = [ms.serve + ms.postgres, mb.serve + mb.postgres];
  return [
    row('serve and PostgreSQL', totalMs, totalMb, topMs),
    row('Prometheus', ms.Prometheus, mb.Prometheus, peersTopMs[0]),
    row('VictoriaMetrics', ms.VictoriaMetrics, mb.VictoriaMetrics, peersTopMs[1]),
    noted("serve's main thread: CPU a scrape", ms.mainThread, 'ms'),
    noted("serve's other threads: CPU a scrape", ms.serve - ms.mainThread, 'ms'),
    noted('PostgreSQL: CPU a scrape', ms.postgres, 'ms'),
    noted('PostgreSQL: memory (PSS)', mb.postgres, 'MB'),
    noted("serve: memory with all of Node's own code (RSS)", mb.resident, 'MB'),
    atMost('Against Prometheus: CPU', totalMs / ms.Prometheus, 0.5, '×'),
    atMost('Against Prometheus: memory', totalMb / mb.Prometheus, 1, '×'),
    atMost('Against the faster peer: top clients', topMs / Math.min(...peersTopMs), 0.5, '×'),
  ];
};
