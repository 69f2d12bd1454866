// Words the choice among clusters as flags to paste.
import { sortBy, uniq } from 'es-toolkit';
import type { PrometheusSettings } from '@/lib/model/cluster-settings';
import { formatSelector, type LabelMatcher } from '@/lib/model/label-matcher';
import type { SetupFix } from '@/lib/model/setup-report';
import { formatList } from '@/lib/model/units';
import { shellQuote } from '@/lib/text/shell-quote';
import { numberIn } from './label-ids';
import { type Cluster, labelsIn, NAMES_A_CLUSTER, type Process, valuesOf } from './processes';
import { PrometheusError } from './prometheus-error';
import { nameOf, numberedLike, oneOf } from './targets';

const MOST_CHOICES = 30;

interface Context {
  settings: PrometheusSettings;
}

/** The fewest and plainest matchers that keep the cluster's targets, and none of the others. */
function selectorFor(cluster: Cluster, others: Process[]): LabelMatcher[] {
  const rank = (label: string) => {
    const place = [/cluster/, NAMES_A_CLUSTER, /^job$/].findIndex((kind) => kind.test(label));
    return place < 0 ? 3 : place;
  };
  const names = /^(instance|pod)$/;
  const options = sortBy(
    labelsIn([...cluster, ...others]).flatMap((label) => {
      const values = valuesOf(cluster, label).sort();
      const parts = values.map(numberIn);
      const shapes = uniq(parts.map((part) => part && `${part.stem} ${part.rest}`));
      const plain = {
        matcher: oneOf(label, values),
        keeps: (value: string) => values.includes(value),
        cost: rank(label) + (values.length > 1 || names.test(label) ? 10 : values[0] ? 0 : 4),
      };
      const [first] = parts;
      if (!first || shapes.length > 1 || values.length === 1) return [plain];
      const keeps = (value: string) =>
        numberIn(value)?.stem === first.stem && numberIn(value)?.rest === first.rest;
      return [plain, { matcher: numberedLike(label, first), keeps, cost: 5 }];
    }),
    ['cost'],
  );
  let left = others.flatMap(({ targets }) => targets);
  const keptBy = ({ matcher, keeps }: (typeof options)[number]) =>
    left.filter(({ labels }) => keeps(labels[matcher.label] ?? ''));
  const alone = options.find((option) => option.cost < 10 && keptBy(option).length === 0);
  if (alone) return [alone.matcher];
  return options.flatMap((option) => {
    const kept = keptBy(option);
    if (kept.length === left.length) return [];
    left = kept;
    return option.matcher;
  });
}

function describe(cluster: Cluster): string {
  const names = uniq(cluster.flatMap(({ targets }) => targets.slice(-1).map(nameOf))).sort();
  return `${cluster.length === 1 ? 'the broker' : `the ${cluster.length} brokers`} at ${formatList(names, 3)}`;
}

function flagFor(matchers: LabelMatcher[], { settings }: Context): string {
  const kept = settings.selector.filter(
    ({ label }) => !matchers.some((each) => each.label === label),
  );
  return `--selector ${shellQuote(formatSelector([...kept, ...matchers]))}`;
}

/** The label that tells all these apart, with its values. */
function spanningMatchers(clusters: Cluster[]): LabelMatcher[] {
  const all = clusters.flat();
  const labels = clusters.flatMap((cluster) =>
    selectorFor(
      cluster,
      all.filter((process) => !cluster.includes(process)),
    ).map(({ label }) => label),
  );
  return uniq(labels).map((label) => oneOf(label, valuesOf(all, label).sort()));
}

export function severalClusters(clusters: Cluster[], context: Context, mayBeOne = false) {
  const all = clusters.flat();
  const choices = sortBy(
    clusters.slice(0, MOST_CHOICES).map((cluster): SetupFix => {
      const others = all.filter((process) => !cluster.includes(process));
      return {
        text: `To read ${describe(cluster)}, add:`,
        snippet: flagFor(selectorFor(cluster, others), context),
      };
    }),
    ['snippet'],
  );
  if (mayBeOne) {
    const snippet = flagFor(spanningMatchers(clusters), context);
    choices.push({ text: 'If they are all one cluster, add:', snippet });
  }
  const shown = clusters.length > MOST_CHOICES ? ` The first ${MOST_CHOICES} are listed.` : '';
  return new PrometheusError(
    'ambiguous',
    `Prometheus at ${context.settings.url} ${mayBeOne ? 'seems to hold' : 'holds'} ${clusters.length} Kafka clusters. Choose one with --selector.${shown}`,
    choices,
  );
}

export function sharedIds(cluster: Cluster, context: Context): PrometheusError {
  const instances = valuesOf(cluster, 'instance').sort();
  return new PrometheusError(
    'ambiguous',
    `In Prometheus at ${context.settings.url}, some of ${describe(cluster)} have the same id, so they are not one cluster, and no label tells the clusters apart.`,
    [
      {
        text: "Add this, and delete the instances that are not this cluster's:",
        snippet: flagFor([oneOf('instance', instances)], context),
      },
    ],
  );
}
