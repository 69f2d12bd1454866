import { clusterLinks, linkTo, RUNBOOK_PATH, type RangeParams } from '@/app/_lib/links';
import { withQuery } from '@/app/_lib/search-params';
import { shortName } from '@/app/_lib/short-name';
import type { findFleetNames } from '@/lib/queries/fleet/names';
import { closenessTo, WHOLE } from '@/lib/text/name-search';
import { bareName, userNamedBy } from '@/lib/text/pasted-name';

export type Found = Awaited<ReturnType<typeof findFleetNames>>;

export interface Page {
  path: string;
  label: string;
  /** Other words that people look for it by. */
  also?: string;
  /** The pages behind its tabs. */
  tabs?: Page[];
}

interface Surroundings {
  clusters: string[];
  /** The cluster whose pages are offered. */
  here: string | undefined;
  range: RangeParams;
  sections: Page[];
  fleetSections: Page[];
}

const MOST_CLUSTERS = 5;

const wordsOf = (text: string) => text.toLowerCase().match(/[^\s?-]+/g) ?? [];

/** Whole names first, then pages, then names that only hold the text, and last a question to triage. */
export function finderOptions(
  text: string,
  names: Found['names'],
  { clusters, here, range, sections, fleetSections }: Surroundings,
) {
  const isFleet = clusters.length > 1;
  const typed = wordsOf(text);
  const where = (cluster: string, ...notes: (string | null)[]) =>
    [isFleet && cluster, ...notes].filter(Boolean).join(' · ');
  const acrossClusters = (path: string, client?: string) =>
    withQuery(path, { from: range.from, to: range.to, client });
  const fits = (title: string) =>
    typed.every((word) => wordsOf(title).some((own) => own.startsWith(word)));

  const pages = [
    ...(here === undefined
      ? []
      : sections
          .flatMap((section) => [section, ...(section.tabs ?? [])])
          .map((page) => ({
            ...page,
            href: clusterLinks(here, range).page(page.path),
            note: where(here, 'page'),
          }))),
    ...fleetSections
      .filter(({ path }) => isFleet || path === '/clusters')
      .map((page) => ({
        ...page,
        href: acrossClusters(page.path),
        note: where('all clusters', 'page'),
      })),
    { href: RUNBOOK_PATH, label: 'Runbook', also: 'help', note: 'page' },
  ]
    .filter(({ label, also = '' }) => fits(`${label} ${also} page`))
    .sort((a, b) => Number(fits(b.label)) - Number(fits(a.label)));
  const otherClusters = clusters
    .filter(
      (name) =>
        isFleet && typed.length > 0 && name.toLowerCase().includes(text.trim().toLowerCase()),
    )
    .slice(0, MOST_CLUSTERS)
    .map((name) => ({ href: clusterLinks(name, range).triage(), label: name, note: 'cluster' }));

  const closeness = closenessTo(text);
  const found = names.flatMap((name) => {
    const { cluster, kind, detail } = name;
    const rank = closeness(name);
    // The answer to an earlier text stands until the next is in.
    if (rank === null) return [];
    return {
      href: linkTo(clusterLinks(cluster, range), name),
      label:
        kind === 'broker' ? `Broker ${name.name}` : shortName(name.name) || '(empty client id)',
      note: where(cluster, detail, kind),
      isWhole: typed.length > 0 && rank <= WHOLE,
    };
  });

  const question = (href: string, place: string) => ({
    href,
    label: `Is Kafka slow for “${userNamedBy(text) ?? bareName(text)}”?`,
    note: where(place, 'triage'),
  });
  const questions = [
    ...(here === undefined
      ? []
      : [question(clusterLinks(here, range).triage({ client: text }), here)]),
    ...(isFleet ? [question(acrossClusters('/triage', text), 'all clusters')] : []),
  ];
  const options = [
    ...found.filter(({ isWhole }) => isWhole),
    ...otherClusters,
    ...pages,
    ...found.filter(({ isWhole }) => !isWhole),
    ...(text.trim() ? questions : []),
  ];
  return options.filter(({ href }, index) => options.findIndex((o) => o.href === href) === index);
}
