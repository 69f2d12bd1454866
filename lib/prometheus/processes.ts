import { uniq } from 'es-toolkit';
import { SAME_START_MS } from '@/lib/scraping/readings';
import type { Labels } from './matrix';
import type { Scrapes } from './scrapes';
import type { Target } from './targets';

/** Targets that differ in one of these are taken for those of different clusters. */
export const NAMES_A_CLUSTER = /cluster(?!_?ip)|namespace|^env(ironment)?$|^release$|io_instance$/i;
/** These say who scraped a target, not what it is. */
const NAMES_A_SCRAPER = /replica|^prometheus|^monitor$|^(job|service|endpoint|container)$/i;
/** For a target with too few scrapes to measure its own. */
const DEFAULT_INTERVAL_MS = 60_000;

/** One broker's targets: those of two jobs or two replicas, and those under which it came back. */
export interface Process {
  targets: Target[];
  /** Those of all its targets. */
  labels: Labels;
}

export type Cluster = Process[];

export const valuesOf = (processes: readonly Process[], label: string): string[] =>
  uniq(processes.flatMap(({ targets }) => targets.map(({ labels }) => labels[label] ?? '')));

export const labelsIn = (processes: readonly Process[]): string[] =>
  uniq(processes.flatMap(({ labels }) => Object.keys(labels)));

export const ownIdOf = ({ targets }: Process): number | null =>
  targets.find(({ profile }) => profile?.ownId != null)?.profile?.ownId ?? null;

export const inOtherClusters = (a: Labels, b: Labels): boolean =>
  Object.keys(a).some(
    (label) => NAMES_A_CLUSTER.test(label) && label in b && a[label] !== b[label],
  );

export type RanTogether = (a: Target, b: Target) => boolean;

/** Whether two targets answered at the same time, and not one after the other. */
export function ranTogetherIn(scrapes: Map<Target, Scrapes>): RanTogether {
  const answers = new Map(
    [...scrapes].map(([target, own]) => [target, own.good().map(({ at }) => at)]),
  );
  function liesWithin(inner: number[], target: Target): boolean {
    const outer = answers.get(target) ?? [];
    const own = scrapes.get(target);
    const intervalMs = own?.intervalAt(outer.at(-1) ?? 0) ?? DEFAULT_INTERVAL_MS;
    if (outer.length === 1 && inner.length === 1) {
      return Math.abs((outer[0] ?? 0) - (inner[0] ?? 0)) < intervalMs;
    }
    let next = 0;
    return inner.some((at) => {
      while ((outer[next] ?? Infinity) < at) next++;
      const gapMs = (outer[next] ?? Infinity) - (outer[next - 1] ?? -Infinity);
      return outer[next] === at || gapMs < 1.5 * intervalMs;
    });
  }
  return (a, b) => liesWithin(answers.get(a) ?? [], b) || liesWithin(answers.get(b) ?? [], a);
}

function areOneBroker(a: Target, b: Target, ranTogether: RanTogether): boolean {
  const [x, y] = [a.profile, b.profile];
  if (inOtherClusters(a.labels, b.labels)) return false;
  if (x?.ownId != null && y?.ownId != null && x.ownId !== y.ownId) return false;
  const differing = uniq([...Object.keys(a.labels), ...Object.keys(b.labels)]).filter(
    (label) => a.labels[label] !== b.labels[label],
  );
  const conflicts = differing.filter((label) => label in a.labels && label in b.labels);
  const shares = (label: string) => label in a.labels && !differing.includes(label);
  const starts = x?.startMs && y?.startMs ? [x.startMs, y.startMs] : null;
  if (differing.includes('instance')) {
    // Two clusters may have pods of one name, and brokers that were started together.
    const isOneProcess = starts !== null && starts[0] === starts[1];
    if (!conflicts.includes('job')) return shares('pod') && (isOneProcess || !ranTogether(a, b));
    // Two jobs may spell one host in two ways.
    const portOf = ({ labels }: Target) => /:\d+$/.exec(labels.instance ?? '')?.[0];
    const isSameBroker = shares('pod') || (x?.ownId != null && x.ownId === y?.ownId);
    return isSameBroker && isOneProcess && portOf(a) === portOf(b);
  }
  if (conflicts.some((label) => /pod$|instance|broker|host|^id$/.test(label))) return false;
  const hasOneStart = starts !== null && Math.max(...starts) - Math.min(...starts) <= SAME_START_MS;
  if (hasOneStart || !ranTogether(a, b)) return true;
  // Each was seen running after the other had started.
  if (starts && Math.max(...starts) < Math.min(x?.at ?? 0, y?.at ?? 0)) return false;
  return conflicts.every((label) => NAMES_A_SCRAPER.test(label));
}

/** The groups in which each item is linked to another. */
export function linked<T>(items: readonly T[], areLinked: (a: T, b: T) => boolean): T[][] {
  let groups: T[][] = [];
  for (const item of items) {
    const near = groups.filter((group) => group.some((other) => areLinked(item, other)));
    groups = [...groups.filter((group) => !near.includes(group)), [...near.flat(), item]];
  }
  return groups;
}

export const processesOf = (targets: readonly Target[], ranTogether: RanTogether): Process[] =>
  linked(targets, (a, b) => areOneBroker(a, b, ranTogether)).map((group) => ({
    targets: group,
    labels: Object.assign({}, ...group.map(({ labels }) => labels)) as Labels,
  }));

/** Whether two that ran at the same time have the same id. */
export const haveClash = (
  processes: readonly Process[],
  idOf: (process: Process) => number | null,
  ranTogether: RanTogether,
): boolean => {
  const ids = processes.map(idOf);
  return processes.some((a, first) =>
    processes.some(
      (b, second) =>
        first < second &&
        ids[first] !== null &&
        ids[first] === ids[second] &&
        a.targets.some((x) => b.targets.some((y) => ranTogether(x, y))),
    ),
  );
};
