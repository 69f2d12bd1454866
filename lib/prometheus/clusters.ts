// Tells the Kafka clusters in one Prometheus apart. Where it cannot, it asks: it never merges two.
import { maxBy, uniq } from 'es-toolkit';
import { groupBy } from '@/lib/analysis/group-by';
import { idByExporter, idByHost, type IdContext, idInLabel, numberedLabels } from './broker-ids';
import { severalClusters, sharedIds } from './cluster-choices';
import { numberIn } from './label-ids';
import type { Labels } from './matrix';
import {
  type Cluster,
  haveClash,
  inOtherClusters,
  labelsIn,
  linked,
  NAMES_A_CLUSTER,
  ownIdOf,
  type Process,
  valuesOf,
} from './processes';

const NAMES_THIS_KAFKA = /(kafka|strimzi).*cluster/;

/** What is remembered of the cluster that was chosen, to know it again at another time. */
export interface Chosen {
  labels: Labels;
  keys: Set<string>;
  jobs: Set<string>;
  stems: Set<string>;
  hosts: Set<string>;
  /** Those of the clusters that were seen beside it. */
  foreign: { keys: Set<string>; jobs: Set<string> };
}

const clusterLabels = ({ labels }: Process) =>
  Object.entries(labels).filter(([label]) => NAMES_A_CLUSTER.test(label));
const clusterKey = (process: Process) => JSON.stringify(clusterLabels(process).sort());
const hostsOf = (cluster: Cluster) =>
  [...valuesOf(cluster, 'instance'), ...valuesOf(cluster, 'pod')].filter(Boolean);
const keysOf = (cluster: Cluster) =>
  cluster.flatMap(({ targets }) => targets.map(({ key }) => key));
const groupsBy = (cluster: Cluster, keyOf: (process: Process) => string): Cluster[] => [
  ...groupBy(cluster, keyOf).values(),
];

function numberedLabelOf(cluster: Cluster, { settings }: IdContext): string {
  return settings.brokerLabel ?? numberedLabels(cluster).find(({ rank }) => rank <= 2)?.label ?? '';
}

/** Good enough to tell whether two processes claim one id. */
function likelyIds(cluster: Cluster, context: IdContext) {
  const label = numberedLabelOf(cluster, context);
  const allStateIt = cluster.every(
    (process) => ownIdOf(process) !== null || process.targets.every(({ profile }) => !profile),
  );
  if (allStateIt) return ownIdOf;
  const byHost = (process: Process) => idByExporter(process, context) ?? idByHost(process, context);
  const areAllPlaced = cluster.every((process) => byHost(process) !== null);
  if (areAllPlaced && !haveClash(cluster, byHost, context.ranTogether)) return byHost;
  return (process: Process) => idInLabel(process, label);
}

const clashes = (cluster: Cluster, context: IdContext) =>
  haveClash(cluster, likelyIds(cluster, context), context.ranTogether);

const stemsOf = (cluster: Cluster, label: string) =>
  uniq(valuesOf(cluster, label).flatMap((value) => numberIn(value)?.stem ?? []));

function byJobAndStem(cluster: Cluster, context: IdContext): Cluster[] {
  if (labelsIn(cluster).some((label) => NAMES_THIS_KAFKA.test(label))) return [cluster];
  const jobs = linked(cluster, (a, b) =>
    valuesOf([a], 'job').some((job) => valuesOf([b], 'job').includes(job)),
  );
  const hasJobABroker =
    jobs.length === cluster.length &&
    stemsOf(cluster, 'job').length === 1 &&
    cluster.every(
      (each) => idInLabel(each, 'job') === (ownIdOf(each) ?? idInLabel(each, 'job') ?? NaN),
    );
  return (hasJobABroker ? [cluster] : jobs).flatMap((job) => {
    const label = numberedLabelOf(job, context);
    const stems = groupsBy(job, (process) => stemsOf([process], label).join());
    return stems.every(({ length }) => length > 1) ? stems : [job];
  });
}

/** Splits processes that claim the same ids by whatever makes the fewest clusters without a clash. */
function byAnyLabel(cluster: Cluster, context: IdContext): Cluster[] {
  if (!clashes(cluster, context)) return [cluster];
  const splits = labelsIn(cluster).flatMap((label) => [
    groupsBy(cluster, ({ labels }) => labels[label] ?? ''),
    groupsBy(cluster, ({ labels }) => {
      const parts = numberIn(labels[label] ?? '');
      return `${parts?.stem} ${parts?.rest}`;
    }),
  ]);
  const idOf = likelyIds(cluster, context);
  const [fewest] = splits
    .filter((groups) => !groups.some((group) => haveClash(group, idOf, context.ranTogether)))
    .sort((a, b) => a.length - b.length);
  // One cluster for each of many brokers would be no answer.
  const isAnswer =
    fewest && (fewest.length < cluster.length || uniq(cluster.map(idOf)).length === 1);
  return isAnswer ? fewest : [cluster];
}

/** The user has listed them in the selector, or Kafka lists all their ids. */
function areDeclaredOne(clusters: Cluster[], context: IdContext): boolean {
  const all = clusters.flat();
  const listed = context.settings.selector
    .filter(({ operator, value }) => operator === '=~' && !/(?<!\\)[*+]/.test(value))
    .map(({ label }) => label);
  const keys = clusters.map((cluster) =>
    listed.map((label) => valuesOf(cluster, label)).join('\n'),
  );
  const idOf = likelyIds(all, context);
  const isKafkas = (process: Process) =>
    context.brokers.some(({ id }) => id === (idByHost(process, context) ?? idOf(process)));
  return uniq(keys).length === clusters.length || all.every(isKafkas);
}

/** By its very targets, or else by its hosts, or else by its job. Never one that was seen beside it. */
function knownAgain(clusters: Cluster[], chosen: Chosen, context: IdContext): Cluster[] {
  const near = clusters.filter(
    (cluster) => !cluster.some(({ labels }) => inOtherClusters(chosen.labels, labels)),
  );
  const hasAny = (values: string[], known: ReadonlySet<string>) =>
    values.some((each) => known.has(each));
  const same = near.filter((cluster) => hasAny(keysOf(cluster), chosen.keys));
  if (same.length > 0) return same;
  const hasOwnJob = (cluster: Cluster) => hasAny(valuesOf(cluster, 'job'), chosen.jobs);
  const possible = near.filter(
    (cluster) =>
      !hasAny(keysOf(cluster), chosen.foreign.keys) &&
      (hasOwnJob(cluster) || !hasAny(valuesOf(cluster, 'job'), chosen.foreign.jobs)),
  );
  const atHosts = possible.filter((cluster) => hasAny(hostsOf(cluster), chosen.hosts));
  if (atHosts.length > 0) return atHosts;
  return possible.filter(hasOwnJob).filter((cluster) => {
    const stems = stemsOf(cluster, numberedLabelOf(cluster, context));
    return stems.length === 0 || chosen.stems.size === 0 || hasAny(stems, chosen.stems);
  });
}

/** Kafka's own hosts, or else exactly its ids, pick one out. */
function kafkasOwn(clusters: Cluster[], context: IdContext): Cluster[] {
  const atHosts = clusters.filter((cluster) =>
    cluster.some((each) => idByHost(each, context) !== null),
  );
  if (atHosts.length > 0) return atHosts;
  const listed = context.brokers.map(({ id }) => id).sort();
  const withIds = clusters.filter(
    (cluster) =>
      uniq(cluster.map(likelyIds(cluster, context)))
        .sort()
        .join() === listed.join(),
  );
  return listed.length > 0 && withIds.length > 0 ? withIds : clusters;
}

export const byClusterLabels = (processes: Process[]): Cluster[] => groupsBy(processes, clusterKey);

/**
 * The brokers of the one cluster that is meant, and those of all others. None are meant if the
 * cluster that was chosen before is not among them.
 */
export function chooseCluster(
  processes: Process[],
  context: IdContext,
  chosen: Chosen | null,
  isPresent: (process: Process) => boolean,
): { own: Cluster; others: Cluster[] } {
  const found = byClusterLabels(processes)
    .flatMap((cluster) => byJobAndStem(cluster, context))
    .flatMap((cluster) => byAnyLabel(cluster, context));
  // Two by two as well, since a label that numbers some of them may be missing from a third.
  const mayBeOne = (clusters: Cluster[]) =>
    !clashes(clusters.flat(), context) &&
    clusters.every((one, index) =>
      clusters.slice(0, index).every((other) => !clashes([...one, ...other], context)),
    );
  const isOne = found.length > 1 && mayBeOne(found) && areDeclaredOne(found, context);
  const clusters = isOne ? [found.flat()] : found;
  let meant = chosen ? knownAgain(clusters, chosen, context) : clusters;
  const present = meant.filter((cluster) => cluster.some(isPresent));
  if (!chosen && present.length > 0) meant = present;
  if (meant.length > 1 && !(chosen && mayBeOne(meant))) meant = kafkasOwn(meant, context);
  // Parts that each have hosts of the chosen cluster are that cluster, under changed labels.
  const isParted =
    chosen && meant.every((part) => hostsOf(part).some((host) => chosen.hosts.has(host)));
  if (meant.length > 1 && !(isParted && mayBeOne(meant))) {
    throw severalClusters(meant, context, mayBeOne(meant));
  }
  const own = meant.flat();
  if (clashes(own, context)) throw sharedIds(own, context);
  return { own, others: clusters.filter((cluster) => !meant.includes(cluster)) };
}

export function remember(
  own: Cluster,
  others: Cluster[],
  context: IdContext,
  before: Chosen | null,
): Chosen {
  const isCommon = ([label]: [string, string]) => valuesOf(own, label).filter(Boolean).length === 1;
  const add = (known: Iterable<string> = [], more: string[]) => new Set([...known, ...more]);
  return {
    labels: before?.labels ?? Object.fromEntries(own.flatMap(clusterLabels).filter(isCommon)),
    keys: add(before?.keys, keysOf(own)),
    jobs: add(before?.jobs, valuesOf(own, 'job')),
    stems: add(before?.stems, stemsOf(own, numberedLabelOf(own, context))),
    hosts: add(before?.hosts, hostsOf(own)),
    foreign: {
      keys: add(before?.foreign.keys, keysOf(others.flat())),
      jobs: add(before?.foreign.jobs, valuesOf(others.flat(), 'job')),
    },
  };
}

/** Whether a controller has more labels in common with this cluster than with any other. */
export function belongsTo(controller: Process, own: Cluster, others: Cluster[]): boolean {
  const likeness = (cluster: Cluster) =>
    Object.entries(controller.labels).filter(([label, value]) =>
      valuesOf(cluster, label).includes(value),
    ).length;
  const rival = maxBy(others, likeness);
  const isElsewhere = own.every(({ labels }) => inOtherClusters(labels, controller.labels));
  return !isElsewhere && (!rival || likeness(own) > likeness(rival));
}
