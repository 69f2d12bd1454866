import { groupBy } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import type { PartitionState } from '@/lib/model/admin-snapshot';
import type { Metric } from '@/lib/model/mbeans';
import type { Readings } from '@/lib/model/readings';
import type { NodeScrape } from '@/lib/model/scrape';
import { formatList } from '@/lib/model/units';
import type { Freshness } from './freshness';

interface Page extends Omit<NodeScrape, 'outcome'> {
  readings: Readings;
  freshness: Freshness;
}

/** What is known of the process behind one node's address. It starts anew with each process. */
interface Process {
  startMs: number | null;
  /** Pages whose partition counts fitted only this node, less those that fitted another. */
  fit: number;
  /** The broker whose counts it last had, if not its own. */
  countsOf?: number;
  /** The node at whose address this process answered before. */
  cameFrom?: number;
  /** Those of its last page, kept only while another page may be from the same process. */
  counters?: Map<string, number>;
  /** Nodes that its counters have shown to be other processes, though their start time is the same. */
  distinctFrom: Set<number>;
}

type Followed = Page & { process: Process };
type Suspect = Followed & Record<'counters' | 'means', Map<string, number>>;

const USUAL_CORES = 4;
const MOST_PROCESSES = 2000;
/** Pages and metadata are not read at one instant, so a single page settles nothing for good. */
const SURE = 3;
const COUNTERS: Metric[] = ['handlerIdleNanos', 'cpuNanos', 'gcMillis', 'bytesIn', 'requests'];
/** A mean over a process's whole life hardly moves between two reads. */
const SAME_MEAN = { share: 0.1, ms: 0.01 };

const nameOf = ({ role, nodeId }: Page) => `${role} ${nodeId}`;

const ownIdsOf = ({ readings }: Page) =>
  readings
    .of('nodeStartMillis')
    .map(({ tags }) => Number(tags.id))
    .filter(Number.isInteger);

const valuesOf = ({ readings }: Page, metrics: Metric[]) =>
  new Map(
    metrics
      .flatMap((metric) => readings.of(metric))
      .map(({ metric, tags, value }) => [metric + JSON.stringify(tags), value ?? NaN]),
  );

function countsOnPage({ readings }: Page): string | null {
  const [replicas, leaders] = [readings.value('partitionCount'), readings.value('leaderCount')];
  // A broker that is starting has no replicas yet.
  return replicas && leaders !== null ? `${replicas} ${leaders}` : null;
}

function countsInMetadata(partitions: PartitionState[]): Map<number, string> {
  const counts = new Map<number, { replicas: number; leaders: number }>();
  for (const { replicas, leader } of partitions) {
    for (const id of replicas) {
      const count = counts.get(id) ?? { replicas: 0, leaders: 0 };
      counts.set(id, count);
      count.replicas++;
      if (id === leader) count.leaders++;
    }
  }
  return new Map([...counts].map(([id, { replicas, leaders }]) => [id, `${replicas} ${leaders}`]));
}

/** Whether one process could have used the difference between the two reads. */
function hasSameCpuTime(a: Page, b: Page): boolean {
  const apartMs = Math.abs(a.monotonicMs - b.monotonicMs) + (a.durationMs + b.durationMs) / 2;
  const cpuMs = ({ readings }: Page) => (readings.value('cpuNanos') ?? 0) / 1e6;
  const cores = a.readings.value('processors') ?? USUAL_CORES;
  return a.freshness !== 'new' || Math.abs(cpuMs(a) - cpuMs(b)) <= cores * apartMs;
}

/** Brokers that are started together do share a start time to the millisecond, so it takes more. */
function isOneProcess(a: Suspect, b: Suspect): boolean {
  if (a.process.distinctFrom.has(b.nodeId) && b.process.distinctFrom.has(a.nodeId)) return false;
  const [lastOfA, lastOfB] = [a.process.counters, b.process.counters];
  if (!lastOfA || !lastOfB || a.freshness !== 'new' || b.freshness !== 'new') {
    const differs = ([key, mean]: [string, number]) =>
      Math.abs(mean - (b.means.get(key) ?? NaN)) > SAME_MEAN.share * mean + SAME_MEAN.ms;
    return (
      countsOnPage(a) === countsOnPage(b) && ![...a.means].some(differs) && hasSameCpuTime(a, b)
    );
  }
  // One process cannot show less at one address than it showed at the other in the poll before.
  const isBehind = ({ counters }: Suspect, last: Map<string, number>) =>
    [...counters].some(([key, count]) => count < (last.get(key) ?? 0));
  if (!isBehind(a, lastOfB) && !isBehind(b, lastOfA)) return true;
  a.process.distinctFrom.add(b.nodeId);
  b.process.distinctFrom.add(a.nodeId);
  return false;
}

/**
 * Pages that may be one process's have the same key. Prometheus's targets have been told apart
 * already, so only one address under two ids is in doubt there.
 */
const suspectKey = ({ process, url, scrapedAt }: Followed) =>
  scrapedAt === undefined ? String(process.startMs ?? url) : `${process.startMs} ${url}`;

/** For each node, the pages of other nodes that come from the same process. */
function findTwins(pages: Followed[]): Map<number, Page[]> {
  const twins = new Map<number, Page[]>();
  const groups = groupBy(pages, suspectKey);
  for (const group of Object.values(groups).filter(({ length }) => length > 1)) {
    const suspects = group.map((page) => ({
      ...page,
      counters: valuesOf(page, COUNTERS),
      means: valuesOf(page, ['requestTimeMean']),
    }));
    for (const page of suspects) {
      twins.set(
        page.nodeId,
        suspects.filter((other) => other !== page && isOneProcess(page, other)),
      );
    }
    for (const { process, counters } of suspects) process.counters = counters;
  }
  return twins;
}

/** Follows the address in a sentence. Null if nothing speaks against the page. */
function whyMisplaced(page: Followed, twins: Page[]): string | null {
  const { fit, countsOf, cameFrom } = page.process;
  const own = nameOf(page);
  const ids = ownIdsOf(page);
  if (ids.length > 0) {
    return ids.includes(page.nodeId)
      ? null
      : `is given for ${own}, but says that it is ${page.role} ${ids[0]}.`;
  }
  if (fit > 0) return null;
  if (twins.length > 0) {
    const others = formatList(
      twins.map((twin) => `${twin.url}, given for ${nameOf(twin)}`),
      3,
    );
    return `is given for ${own}, but leads to the same process as ${others}.`;
  }
  if (fit < 0) {
    const other = countsOf === undefined ? 'another broker' : `broker ${countsOf}`;
    return `is given for ${own}, but has the numbers of replicas and leaders that Kafka lists for ${other}.`;
  }
  return cameFrom === undefined
    ? null
    : `is given for ${own}, but now leads to the process that the address of node ${cameFrom} led to.`;
}

/**
 * Finds the pages that are not those of the node that they are configured for, and says why. A
 * page's own node id decides. Without one, its start time and its partition counts do.
 */
export function createIdentityCheck() {
  const processes = new Map<number, Process>();
  /** By start time: the node at whose address each process was first seen. */
  const firstSeenAt = new LRUCache<number, number>({ max: MOST_PROCESSES });
  let metadata = { partitions: [] as PartitionState[], counts: new Map<number, string>() };

  function follow(page: Page): Followed {
    const { nodeId, readings } = page;
    const known = processes.get(nodeId);
    const startMs = readings.value('startTimeMillis');
    if (known && (startMs === null || startMs === known.startMs))
      return { ...page, process: known };
    const first = startMs === null ? nodeId : (firstSeenAt.get(startMs) ?? nodeId);
    if (startMs !== null) firstSeenAt.set(startMs, first);
    const cameFrom = known?.startMs && first !== nodeId ? first : undefined;
    const process = { startMs, fit: 0, cameFrom, distinctFrom: new Set<number>() };
    processes.set(nodeId, process);
    return { ...page, process };
  }

  function weighCounts(pages: Followed[], partitions: PartitionState[]): void {
    // A process that is known by its start time stays the same broker for as long as it runs.
    const open = pages.filter(
      ({ process, freshness }) =>
        freshness === 'new' && (process.startMs === null || process.fit < SURE),
    );
    if (open.every((page) => ownIdsOf(page).length > 0)) return;
    if (partitions !== metadata.partitions)
      metadata = { partitions, counts: countsInMetadata(partitions) };
    const brokersWith = groupBy([...metadata.counts], ([, counts]) => counts);
    const fitsOf = (page: Page) => brokersWith[countsOnPage(page) ?? '']?.map(([id]) => id) ?? [];
    // Where ACLs hide topics, the metadata has too few, and a page could fit another broker by chance.
    const isComplete = pages.every((page) => !countsOnPage(page) || fitsOf(page).length > 0);
    const fitThemselves = new Set(
      pages.filter((page) => fitsOf(page).includes(page.nodeId)).map(({ nodeId }) => nodeId),
    );
    for (const page of open) {
      const { process, nodeId } = page;
      const fits = fitsOf(page);
      const other = fits.find((id) => !fitThemselves.has(id));
      if (fitThemselves.has(nodeId)) {
        if (fits.length === 1 || process.fit < 0) process.fit = Math.min(SURE, process.fit + 1);
      } else if (isComplete && other !== undefined) {
        process.fit = Math.max(-SURE, process.fit - 1);
        process.countsOf = fits.length === 1 ? other : undefined;
      }
    }
  }

  return (read: Page[], partitions: PartitionState[] | null): Map<number, string> => {
    const pages = read.map(follow);
    if (partitions)
      weighCounts(
        pages.filter(({ role }) => role === 'broker'),
        partitions,
      );
    const twinsOf = findTwins(pages);
    return new Map(
      pages.flatMap((page) => {
        const why = whyMisplaced(page, twinsOf.get(page.nodeId) ?? []);
        return why ? [[page.nodeId, why] as const] : [];
      }),
    );
  };
}
