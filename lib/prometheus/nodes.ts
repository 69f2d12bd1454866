import { groupBy, sortBy, uniqBy } from 'es-toolkit';
import type { BrokerAddress } from '@/lib/model/admin-snapshot';
import type { TimeRange } from '@/lib/model/time-range';
import type { Session } from './api';
import { type BrokerIds, idInLabel } from './broker-ids';
import { numberIn } from './label-ids';
import { labelsIn, ownIdOf, type Process, valuesOf } from './processes';
import type { ScrapedNode } from './rounds';
import { Scrapes } from './scrapes';
import { numberedLike, oneOf, placeOf, type Target, targetLabels } from './targets';

/** A broker that has never answered has only `up`, under a name like those of the others. */
export async function findNeverSeen(
  session: Session,
  own: Process[],
  label: string,
  range: TimeRange,
  targets: Target[],
): Promise<Target[]> {
  const shape = numberIn(own[0]?.labels[label] ?? '');
  const common = labelsIn(own).filter((each) => each !== label && valuesOf(own, each).length === 1);
  if (!shape || !common.includes('job')) return [];
  const matchers = common.map((each) => oneOf(each, valuesOf(own, each)));
  const ups = await session.series(
    [oneOf('__name__', ['up']), ...matchers, numberedLike(label, shape)],
    range,
  );
  const known = new Set(targets.flatMap(({ labels }) => [placeOf(labels), labels[label]]));
  return ups
    .filter((up) => !known.has(placeOf(up)) && !known.has(up[label]))
    .map((up) => targetLabels(up, up))
    .map((labels) => ({ key: JSON.stringify(labels), labels, anchors: [] }));
}

interface Found extends Pick<BrokerIds, 'ids' | 'label'> {
  unanswered: Process[];
  controllers: Process[];
}

/** Each node with its targets, of which the one with the most metrics and scrapes comes first. */
export function nodesOf(
  { ids, label, unanswered, controllers }: Found,
  brokers: readonly BrokerAddress[],
  scrapes: Map<Target, Scrapes>,
  at: number,
): ScrapedNode[] {
  const labelled = (process: Process) => (label ? idInLabel(process, label) : null);
  const brokerIds = new Set([...ids.values(), ...brokers.map(({ id }) => id)]);
  const named = [
    ...[...ids].map(([process, id]) => ({ process, id, role: 'broker' as const })),
    ...unanswered
      .map((process) => ({ process, id: labelled(process), role: 'broker' as const }))
      .filter(({ id }) => ![...ids.values()].includes(id ?? NaN)),
    // Controllers are often numbered from 0 again, which shows as a clash with the brokers.
    ...(controllers.some((each) => brokerIds.has(ownIdOf(each) ?? labelled(each) ?? NaN))
      ? []
      : controllers.map((process) => ({
          process,
          id: ownIdOf(process) ?? labelled(process),
          role: 'controller' as const,
        }))),
  ].filter(({ id }) => id !== null);
  return Object.values(groupBy(named, ({ id }) => id ?? NaN)).map((same): ScrapedNode => {
    const all = uniqBy(
      same.flatMap(({ process }) => process.targets),
      ({ key }) => key,
    );
    return {
      nodeId: same[0]?.id ?? NaN,
      role: same[0]?.role ?? 'broker',
      targets: sortBy(all, [
        ({ profile }) => -(profile?.metrics ?? 0),
        (target) => scrapes.get(target)?.intervalAt(at) ?? Infinity,
        'key',
      ]).map((target) => ({ target, scrapes: scrapes.get(target) ?? new Scrapes() })),
    };
  });
}
