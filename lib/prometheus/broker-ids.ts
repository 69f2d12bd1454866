import { uniq } from 'es-toolkit';
import type { BrokerAddress } from '@/lib/model/admin-snapshot';
import type { PrometheusSettings } from '@/lib/model/cluster-settings';
import type { SetupFix } from '@/lib/model/setup-report';
import { formatList } from '@/lib/model/units';
import type { ScrapeTarget } from '@/lib/scraping/scrape-targets';
import { shellQuote } from '@/lib/text/shell-quote';
import { brokerAtHost, hostIn, numberIn } from './label-ids';
import {
  haveClash,
  labelsIn,
  NAMES_A_CLUSTER,
  ownIdOf,
  type Process,
  type RanTogether,
  valuesOf,
} from './processes';
import { PrometheusError } from './prometheus-error';

const HOLDS_AN_ID = /^(kafka_?)?(broker(_?id)?|node_?id|id)$/i;
const HOLDS_A_HOST = /instance$|pod(_name)?$|host(_?name)?$|server|alias/i;
const HOLDS_NO_ID =
  /replica|^prometheus|version|revision|hash|generation|zone|region|rack|port|shard/i;

export interface IdContext {
  settings: PrometheusSettings;
  /** Those that Kafka lists; none without a bootstrap address. */
  brokers: readonly BrokerAddress[];
  /** The exporters that `--metrics` names. */
  exporters: readonly ScrapeTarget[];
  ranTogether: RanTogether;
  /** The label that gave the ids before. */
  settledLabel: string | null;
  /** The ids have fitted Kafka's once. At other times the cluster may have had other brokers. */
  isConfirmed?: boolean;
}

export const idInLabel = ({ labels }: Process, label: string): number | null =>
  numberIn(labels[label] ?? '')?.id ?? null;

/** Lower is likelier to hold the broker's id. Past 2 it is only offered, never chosen. */
function rankOf(label: string, processes: readonly Process[]): number {
  if (HOLDS_AN_ID.test(label)) return 0;
  // As in job="kafka-2", which numbers the cluster.
  if (!HOLDS_A_HOST.test(label) && valuesOf(processes, label).length === 1) return 3;
  if (valuesOf(processes, label).every((value) => /kafka|broker|^$/i.test(value))) return 1;
  // Kubernetes's node is a machine, and has a name. Kafka's is a bare number.
  const isNodeId =
    label === 'node' && valuesOf(processes, label).every((value) => /^\d+$/.test(value));
  return HOLDS_A_HOST.test(label) || isNodeId ? 2 : 3;
}

/** The labels whose values all end in a number, the likeliest first. */
export function numberedLabels(processes: readonly Process[]): { label: string; rank: number }[] {
  return labelsIn(processes)
    .filter((label) => !HOLDS_NO_ID.test(label) && !NAMES_A_CLUSTER.test(label))
    .filter((label) => processes.every((process) => idInLabel(process, label) !== null))
    .map((label) => ({ label, rank: rankOf(label, processes) }))
    .sort((a, b) => a.rank - b.rank);
}

export function idByHost(process: Process, { settings, brokers }: IdContext): number | null {
  const labels = settings.brokerLabel ? [settings.brokerLabel] : Object.keys(process.labels);
  const values = labels.flatMap((label) => valuesOf([process], label));
  const ids = uniq(values.flatMap((value) => brokerAtHost(value, brokers) ?? []));
  return ids.length === 1 ? (ids[0] ?? null) : null;
}

export function idByExporter(process: Process, { exporters }: IdContext): number | null {
  const instances = valuesOf([process], 'instance');
  const isThere = ({ url }: ScrapeTarget) =>
    URL.canParse(url) && instances.includes(new URL(url).host);
  const [only, another] = exporters.filter(isThere);
  return only && !another ? only.nodeId : null;
}

/** Brokers may be down or gone, so either list may be the longer. Ids that are off by one fit neither way. */
function fitsKafka(ids: (number | null)[], brokers: readonly BrokerAddress[]): boolean {
  const listed = brokers.map(({ id }) => id);
  return listed.every((id) => ids.includes(id)) || ids.every((id) => listed.includes(id ?? NaN));
}

const examples = (processes: readonly Process[], label: string) =>
  formatList(valuesOf(processes, label).filter(Boolean).sort(), 3);

const labelChoice = (processes: readonly Process[], label: string): SetupFix => ({
  text: `If ${examples(processes, label)} ${processes.length > 1 ? "end in the brokers' ids" : "ends in the broker's id"}, add:`,
  snippet: `--broker-label ${shellQuote(label)}`,
});

function waysToName(processes: readonly Process[], { brokers }: IdContext): SetupFix[] {
  const instances = valuesOf(processes, 'instance').filter(Boolean).sort();
  const byKafka = {
    text: 'Let Kafka say which broker is on which host. Add:',
    snippet: '--bootstrap HOST:PORT',
  };
  const byLabel = {
    text: 'Give each target a label with its broker.id in the scrape job. It names the brokers from then on:',
    snippet: `static_configs:\n${instances
      .slice(0, 3)
      .map((each) => `  - { targets: [${JSON.stringify(each)}], labels: { broker_id: 'ID' } }`)
      .join('\n')}`,
  };
  const byExporter = {
    text: "Or say which exporter is which broker's, with its broker.id for each ID. Prometheus then gives the past, and the exporters the present:",
    snippet: instances.map((each) => `--metrics ${shellQuote(`ID=${each}`)}`).join(' '),
  };
  const haveOwnHosts = uniq(instances.map(hostIn)).length >= processes.length;
  return [...(brokers.length === 0 && haveOwnHosts ? [byKafka] : []), byLabel, byExporter];
}

/** The label whose numbers are the ids; else those that could be. */
function findLabel(processes: Process[], stated: Map<Process, number>, context: IdContext) {
  const { brokers, ranTogether, settledLabel } = context;
  const idsIn = (label: string) => processes.map((process) => idInLabel(process, label));
  const possible = numberedLabels(processes).filter(
    ({ label }) =>
      [...stated].every(([process, id]) => idInLabel(process, label) === id) &&
      !haveClash(processes, (process) => idInLabel(process, label), ranTogether),
  );
  const mayStand = context.isConfirmed || brokers.length === 0;
  if (mayStand && possible.some(({ label }) => label === settledLabel))
    return { label: settledLabel, possible };
  const fitting = possible.filter(({ label }) => fitsKafka(idsIn(label), brokers));
  const [best] = fitting;
  // A label that agrees with what brokers or Kafka state needs no telling name.
  const isBorneOut = stated.size > 1 || brokers.length > 1;
  const isClear =
    best !== undefined &&
    (best.rank <= 2 || isBorneOut) &&
    fitting.every(
      ({ label, rank }) => rank > best.rank || idsIn(label).join() === idsIn(best.label).join(),
    );
  return { label: isClear ? best.label : null, possible: fitting };
}

export interface BrokerIds {
  ids: Map<Process, number>;
  /** The label that ends in the ids, if there is one. */
  label: string | null;
  idsFrom: string[];
}

/** Says which broker each process of one cluster is. It never makes a number up: it asks instead. */
export function findBrokerIds(processes: Process[], context: IdContext): BrokerIds {
  const { settings, brokers, settledLabel } = context;
  const { url, brokerLabel } = settings;
  const ids = new Map<Process, number>();
  const idsFrom: string[] = [];
  function takeFrom(source: string, idOf: (process: Process) => number | null) {
    for (const process of processes.filter((each) => !ids.has(each))) {
      const id = idOf(process);
      if (id === null) continue;
      ids.set(process, id);
      if (!idsFrom.includes(source)) idsFrom.push(source);
    }
  }
  takeFrom("the brokers' own series", ownIdOf);
  takeFrom('--metrics', (process) => idByExporter(process, context));
  const byHost = (process: Process) => idByHost(process, context);
  if (!haveClash(processes, byHost, context.ranTogether)) {
    takeFrom('the hosts that Kafka advertises', byHost);
  }
  const found = findLabel(processes, ids, context);
  const choices = found.possible.map(({ label }) => labelChoice(processes, label));
  const refuse = (why: string) =>
    new PrometheusError(
      'ambiguous',
      why,
      choices.length ? choices : waysToName(processes, context),
    );

  if (brokerLabel && !settledLabel && !labelsIn(processes).includes(brokerLabel)) {
    throw new PrometheusError(
      'ambiguous',
      `The brokers' series in Prometheus at ${url} have no label ${brokerLabel}. They have ${formatList(labelsIn(processes).sort(), 20)}.`,
      choices.length > 0 ? choices : [{ text: 'Leave out --broker-label.' }],
    );
  }
  const label = brokerLabel ?? found.label ?? settledLabel;
  const before = ids.size;
  if (label) takeFrom(`the label ${label}`, (process) => idInLabel(process, label));
  if (ids.size === 0 && processes.length === 1 && brokers.length === 1) {
    takeFrom("Kafka's only broker", () => brokers[0]?.id ?? null);
  }
  if (ids.size === 0) {
    const shown = brokerLabel ?? 'instance';
    throw refuse(
      choices.length > 0 && !brokerLabel
        ? `Prometheus at ${url} has Kafka's metrics, but it is not clear which label holds the broker's id.`
        : `Prometheus at ${url} has Kafka's metrics, but nothing says which broker is which. The label ${shown} (${examples(processes, shown) || 'not set'}) does not end in an id, and is not known as one broker's advertised host.`,
    );
  }
  const numbers = uniq([...ids.values()]).sort((a, b) => a - b);
  const listed = brokers.map(({ id }) => id).sort((a, b) => a - b);
  const isLikeKafka =
    ids.size > before
      ? fitsKafka(numbers, brokers)
      : listed.length === 0 || numbers.some((id) => listed.includes(id));
  if (!isLikeKafka && !context.isConfirmed) {
    throw refuse(
      `The brokers in Prometheus at ${url} have the ids ${formatList(numbers.map(String), 6)}, from ${formatList(idsFrom)}, but Kafka lists ${formatList(listed.map(String), 6)}. It may be another cluster.`,
    );
  }
  const agrees = [...ids].every(([process, id]) => label && idInLabel(process, label) === id);
  return { ids, label: agrees ? label : null, idsFrom };
}
