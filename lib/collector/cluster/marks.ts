import { uniq } from 'es-toolkit';
import { groupBy } from '@/lib/analysis/group-by';
import type { Reassignment } from '@/lib/model/admin-snapshot';
import type { KnownBroker } from '@/lib/model/observation';
import type { QuotaChange } from '@/lib/model/quota';
import type { ConfigChange, IsrEvent, Mark, TopicGrowth } from '@/lib/model/samples';
import { formatCount } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { describeChange, quotaMark } from '@/lib/text/quota-mark';
import { capital, say } from '@/lib/text/words';

const MOST_OF_A_KIND = 10;

/** A script that edits a thousand things at once must not bury a chart in marks. */
function atMostAFew(marks: Mark[]): Mark[] {
  const next = marks[MOST_OF_A_KIND];
  if (!next) return marks;
  const summary = `${formatCount(marks.length - MOST_OF_A_KIND, 'more change')} of this kind.`;
  return [...marks.slice(0, MOST_OF_A_KIND), { at: next.at, kind: next.kind, summary }];
}

export const quotaMarks = (changes: QuotaChange[]): Mark[] =>
  atMostAFew(changes.filter(({ initial }) => !initial).map(quotaMark));

/** One mark for the same edit on many brokers or topics. */
export function configMarks(changes: ConfigChange[]): Mark[] {
  const edits = groupBy(
    changes.filter(({ initial }) => !initial),
    ({ resource, key, before, after }) => JSON.stringify([resource, key, before, after]),
  );
  return atMostAFew(
    [...edits.values()].map((alike) => {
      const [{ at, resource, name, key, before, after }] = alike;
      const names = alike.map((change) => change.name);
      const where = resource === 'topic' ? named.topics(names) : named.brokers(names.map(Number));
      const subject = resource === 'topic' ? { topic: name } : { broker: Number(name) };
      return {
        at,
        kind: 'config-changed',
        summary: say`${key} on ${where} ${describeChange(before, after)}.`,
        ...(names.length === 1 && subject),
      };
    }),
  );
}

export function membershipMarks(at: number, earlier: KnownBroker[], later: KnownBroker[]): Mark[] {
  if (earlier === later || earlier.length === 0) return [];
  const liveIn = (brokers: KnownBroker[]) =>
    brokers.filter(({ awaySince }) => awaySince === null).map(({ id }) => id);
  const mark = (kind: Mark['kind'], ids: number[], but: number[], verb: string): Mark[] =>
    ids
      .filter((id) => !but.includes(id))
      .map((broker) => ({
        at,
        kind,
        broker,
        summary: say`${capital(named.broker(broker))} ${verb} the cluster.`,
      }));
  return [
    ...mark('broker-left', liveIn(earlier), liveIn(later), 'left'),
    ...mark('broker-joined', liveIn(later), liveIn(earlier), 'joined'),
  ];
}

export function leaderMarks(at: number, events: IsrEvent[]): Mark[] {
  const moves = events.filter(({ kind, leader }) => kind === 'leader' && leader !== null);
  if (moves.length === 0) return [];
  const leaders = uniq(moves.flatMap(({ brokers }) => brokers)).sort((a, b) => a - b);
  const summary = say`Leadership of ${formatCount(moves.length, 'partition')} moved to ${named.brokers(leaders)}.`;
  return [{ at, kind: 'leaders-moved', summary }];
}

export const growthMarks = (growth: TopicGrowth[]): Mark[] =>
  atMostAFew(
    growth.map(({ at, topic, before, after }) => ({
      at,
      kind: 'partitions-added',
      topic,
      summary: say`${capital(named.topic(topic))} grew from ${before} to ${after} partitions.`,
    })),
  );

/** `events` give away a reassignment that began and ended between two polls. */
export function reassignmentMarks(
  at: number,
  earlier: Reassignment[],
  later: Reassignment[],
  events: IsrEvent[],
): Mark[] {
  const mark = (moved: { topic: string }[], verb: string): Mark[] => {
    const topics = named.topics(uniq(moved.map(({ topic }) => topic)));
    return moved.length
      ? [
          {
            at,
            kind: 'reassignment',
            began: verb === 'began',
            summary: say`A reassignment of ${topics} ${verb}.`,
          },
        ]
      : [];
  };
  if (earlier.length > 0) return later.length > 0 ? [] : mark(earlier, 'ended');
  if (later.length > 0) return mark(later, 'began');
  return mark(
    events.filter(({ reason }) => reason === 'reassignment'),
    'took place',
  );
}
