import { escapeRegExp, pickBy, uniq, uniqBy } from 'es-toolkit';
import type { LabelMatcher } from '@/lib/model/label-matcher';
import type { NodeRole } from '@/lib/model/scrape';
import type { Numbered } from './label-ids';
import type { Labels } from './matrix';

/** What one scrape of a target says about the process behind it. */
export interface Profile {
  at: number;
  /** `either` is a Kafka node with too few series to tell; null is some other process. */
  role: NodeRole | 'either' | null;
  ownId: number | null;
  startMs: number | null;
  metrics: number;
  attempts: number;
}

/** One process as one job of one Prometheus scrapes it. */
export interface Target {
  key: string;
  labels: Labels;
  /** The names by which it was found. The first has a sample in each of its scrapes. */
  anchors: string[];
  profile?: Profile;
}

/** Labels that exporters' rules make from an MBean. A scrape job may still add one of the same name. */
const OWN_LABEL =
  /^(exported_)?(__name__|type|name|attr(ibute)?|aggregate|metric|quantile|topic|partition|request|version|error|listener|network_?processor|client_?id|user|delayed_?operation|log_?directory|operation|direction|state|brakelight)$/i;
/** One target may stand for several processes, as a collector or a gateway does. */
const TELLS_PROCESSES_APART = /instance|job|host|broker|pod|node|cluster|server|^env|^id$/i;

export const placeOf = ({ job = '', instance = '' }: Labels): string => `${job}\n${instance}`;

export const distinctPlaces = (targets: readonly Target[]): Labels[] =>
  uniqBy(
    targets.map(({ labels }) => labels),
    placeOf,
  );

export const nameOf = ({ labels }: Target): string =>
  labels.exported_instance ?? labels.instance ?? labels.pod ?? labels.job ?? 'a target';

/** Matches the same value with any number in it. */
export const numberedLike = (label: string, { stem, rest }: Numbered): LabelMatcher => ({
  label,
  operator: '=~',
  value: `${escapeRegExp(stem)}[0-9]+${escapeRegExp(rest)}`,
});

export function oneOf(label: string, values: readonly string[]): LabelMatcher {
  const [only = '', ...others] = uniq(values);
  if (others.length === 0) return { label, operator: '=', value: only };
  return { label, operator: '=~', value: [only, ...others].map(escapeRegExp).join('|') };
}

export const noneOf = (label: string, values: readonly string[]): LabelMatcher => ({
  label,
  operator: '!~',
  value: values.map(escapeRegExp).join('|'),
});

/** Matches these places, and as few others as two matchers can. */
export const placesOf = (all: readonly Labels[]): LabelMatcher[] =>
  ['job', 'instance'].map((label) =>
    oneOf(
      label,
      all.map((labels) => labels[label] ?? ''),
    ),
  );

/** How many labels the two share, or -1 if they contradict each other. */
export function agreement(target: Labels, series: Labels): number {
  let shared = 0;
  for (const label in target) {
    if (series[label] === target[label]) shared++;
    else if (label in series && !OWN_LABEL.test(label)) return -1;
  }
  return shared;
}

export function bestMatch<T>(series: Labels, all: readonly T[], labelsOf: (each: T) => Labels) {
  let best: { match: T; score: number } | undefined;
  for (const match of all) {
    const labels = labelsOf(match);
    const shared = agreement(labels, series);
    // Of two that fit alike, it is the one with no label to spare.
    const score = shared - Object.keys(labels).length / 1000;
    if (shared >= 0 && (!best || score > best.score)) best = { match, score };
  }
  return best?.match;
}

/** The labels of the target that a series came from. `up` has them, where it is stored. */
export function targetLabels(series: Labels, up: Labels | undefined): Labels {
  const isTargets = (label: string) =>
    !OWN_LABEL.test(label) && (!up || TELLS_PROCESSES_APART.test(label));
  const labels = { ...pickBy(series, (_, label) => isTargets(label)), ...up };
  return Object.fromEntries(
    Object.entries(labels as Labels)
      .filter(([label]) => label !== '__name__')
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  );
}
