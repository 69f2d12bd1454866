import { memoize, uniq } from 'es-toolkit';
import { MBEANS, type Metric } from '@/lib/model/mbeans';
import { STATUS_NAMES } from '../mapping/fixed-names';
import { CLIENT_METRICS, METRICS, MUTED_METRICS, partsOf } from '../metrics';
import { safeName, withoutSuffix } from '../safe-name';
import { WITNESSES } from './blind-spots';
import { STYLE_NAMES } from './dialect';
import { type Findings, statusOf } from './interpret-page';
import type { Page } from './page-scanner';
import type { Part } from './parts';
import { type Choice, hasTags, type ReadingPlan } from './reading-plan';

export interface NameFilter {
  query: string;
  /** It surely lets through each series that may yet appear. */
  isSure: boolean;
}

/** Proxies commonly refuse a request line of over 8 KiB. */
const LONGEST_QUERY = 7900;

/** The name that the rule which names `from` so would give to `to`. Undefined if it does not show what differs. */
function nameLike(name: string, from: Metric, to: Metric): string | undefined {
  const [own, other] = [partsOf(from), partsOf(to)];
  const pieces = (['attribute', 'name', 'type', 'domain'] as const).filter(
    (key) => own[key] !== other[key],
  );
  let [head, tail] = [name, ''];
  for (const key of pieces) {
    const spell = (text = '') =>
      name === name.toLowerCase() ? safeName(text).toLowerCase() : safeName(text);
    // Many rules leave out a meter's `PerSec`.
    const trim = head.includes(spell(own[key])) ? /^$/ : /PerSec$/;
    const [old, fresh] = [spell(own[key]?.replace(trim, '')), spell(other[key]?.replace(trim, ''))];
    const at = old ? head.lastIndexOf(old) : -1;
    if (at >= 0) [head, tail] = [head.slice(0, at), fresh + head.slice(at + old.length) + tail];
    // The type and the domain may be in a label, or left out.
    else if (key === 'attribute') return undefined;
  }
  return head + tail;
}

/** Metrics that one rule is likely to name along with this one. */
const siblingsOf = memoize((metric: Metric): Metric[] => {
  if (CLIENT_METRICS.includes(metric)) return [...CLIENT_METRICS, ...MUTED_METRICS];
  const { attribute, name } = partsOf(metric);
  const isAlike = (other: Metric) =>
    partsOf(other).attribute === attribute &&
    partsOf(other).name?.endsWith('PerSec') === name?.endsWith('PerSec');
  return [...(WITNESSES[metric] ?? []), ...METRICS].filter((other) => !name || isAlike(other));
});

/** The two ways in which published rule files name a client's series. */
const usualNames = (metric: Metric) =>
  [partsOf(metric).type, 'quota'].map((type) =>
    safeName(`kafka_server_${type}_${MBEANS[metric].attribute}`).toLowerCase(),
  );

/** Asks for just what this page's rules give, now or once a client appears. Null if that cannot be known. */
export function nameFilterFor(
  page: Page,
  plan: ReadingPlan,
  findings: Omit<Findings, 'readings'>,
): NameFilter | null {
  const { dialect, dropped, doubts = [], ruleFileMismatch } = findings;
  // It leaves out a series while that has no value, so the name of a delay is never known.
  if (dialect === 'opentelemetry') return null;
  const { rules } = plan;
  // A meter's one-minute rate is not asked for while its count is read.
  const isCounted = ([best]: Choice[]) =>
    best && !best.mapping.isOneMinuteRate && findings.mappings?.includes(best.mapping);
  const parts = new Map(
    plan.metrics.map(({ metric, choices }) => [
      metric,
      choices.slice(0, isCounted(choices) ? 1 : undefined).flatMap(({ parts: own }) => own),
    ]),
  );
  const partsOfAll = (metrics: Metric[]) => metrics.flatMap((metric) => parts.get(metric) ?? []);
  const clients = partsOfAll(CLIENT_METRICS);
  const awaited = METRICS.filter((metric) => !parts.has(metric) && !dropped.includes(metric));

  // A rule that puts tags into names makes a new name for each client or listener.
  const holdsTags = (name: string) => /_(user|client_id|ip|listener)_(?!connection_)/.test(name);
  const openClients = CLIENT_METRICS.filter((metric) => !dropped.includes(metric));
  const mayFoldClients = rules
    ? openClients.some((metric) => rules.foldedInNames.has(metric))
    : !clients.some(hasTags) &&
      (clients.length > 0 ||
        (openClients.length > 0 && doubts.some(({ names }) => names.some(holdsTags))));
  const readsFolded = partsOfAll(METRICS).some(({ family }) => holdsTags(family.name));
  if (ruleFileMismatch || mayFoldClients || readsFolded) return null;

  function likelyNames(metric: Metric): string[] {
    const isOfClients = CLIENT_METRICS.includes(metric);
    const names: string[] = [];
    for (const sibling of siblingsOf(metric)) {
      for (const { family } of parts.get(sibling) ?? []) {
        const name = nameLike(family.name, sibling, metric);
        if (name !== undefined && !isOfClients) return [name];
        if (name !== undefined) names.push(name);
      }
    }
    return names;
  }
  const totalsAlone = METRICS.filter(
    (metric) => MBEANS[metric].tags.includes('topic') && parts.get(metric)?.some(hasTags) === false,
  );
  const ofTopics = partsOfAll(METRICS).filter(({ meanings }) => meanings[0]?.tags.topic);
  const expected = rules
    ? [...awaited, ...totalsAlone, ...openClients].flatMap((metric) => [
        ...(rules.namesOf.get(metric) ?? []),
      ])
    : [
        ...awaited.flatMap(likelyNames),
        ...(clients.length > 0 || dialect === 'brakelight' ? [] : openClients.flatMap(usualNames)),
        ...totalsAlone.flatMap((metric) =>
          ofTopics.flatMap(({ family, way }) => nameLike(family.name, way.metric, metric) ?? []),
        ),
        ...partsOfAll(totalsAlone).map(({ family }) => family.name.replace('_total_', '_')),
      ];
  const isUsual = ({ family: { name, isOurs }, way }: Part) =>
    isOurs || usualNames(way.metric).some((usual) => name.toLowerCase().endsWith(usual));
  const areClientsSure = openClients.length === 0 || (clients.length > 0 && clients.every(isUsual));
  const areTopicsSure = totalsAlone.length === 0 || ofTopics.length > 0;
  const isSure =
    rules !== undefined || dialect === 'brakelight' || (areTopicsSure && areClientsSure);
  // For names in no known style there is nothing to go by.
  if (!isSure && dialect === 'custom') return null;

  const seen = new Set([...page.keys()].map(({ name }) => name));
  const names = [
    ...partsOfAll(METRICS).map(({ family }) => family.name),
    ...doubts.flatMap((doubt) => doubt.names),
    ...expected,
    ...Object.values(STATUS_NAMES),
    ...STYLE_NAMES.filter((name) => dialect !== 'brakelight' || seen.has(name)),
    // Exporter 0.20 filters by a series' name, and some 1.x by its family's.
  ].flatMap((name) => [name, withoutSuffix(name).replace(/_sum$/, '')]);
  const query = uniq(names)
    .map((name) => `name%5B%5D=${name}`)
    .join('&');
  return query.length > LONGEST_QUERY ? null : { query, isSure };
}

/** Differs between two pages if the rules may have changed, even when both were filtered. */
export function rulesFingerprint(page: Page, findings: Omit<Findings, 'readings'>): string {
  const { reloads, startedAt } = STATUS_NAMES;
  const { dialect, dropped, unproven, ruleFileMismatch } = findings;
  return [
    dialect,
    statusOf(page, reloads)?.value,
    statusOf(page, startedAt)?.value,
    dropped,
    unproven,
    ruleFileMismatch,
  ].join();
}
