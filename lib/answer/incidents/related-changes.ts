import { ANONYMOUS } from '@/lib/analysis/quotas/precedence';
import { CAUSES, isOfGroups, makesSlow } from '@/lib/causes/causes';
import { SENTENCES, type Finding, type Subject } from '@/lib/model/finding';
import { IP_QUOTA_KEY, QUOTA_KEYS, type QuotaChange, type QuotaEntity } from '@/lib/model/quota';
import type { Mark } from '@/lib/model/samples';
import { formatCount } from '@/lib/model/units';
import type { Reference } from '@/lib/model/words';
import { plainText } from '@/lib/text/plain-text';
import { quotaMark } from '@/lib/text/quota-mark';
import { partsOf } from '@/lib/text/words';
import { tell } from '../tell';
import type { Hurt } from './hurt';

/** The settings of a topic that bear on its copies, or on what it costs a broker. A mark starts with its key. */
const BEARS_ON_BROKERS =
  /^(flush\.|compression\.|segment\.|cleanup\.policy|min\.insync|unclean\.|message\.(format|downconversion)|(leader|follower)\.replication\.throttled)/;
/** A mark names this many topics or brokers, and counts the rest. */
const MOST_NAMED = 5;

export interface IncidentChanges {
  findings: Finding[];
  hurt: Hurt[];
  marks: Mark[];
  quotaChanges: QuotaChange[];
}

const referencesIn = (words: Mark['summary']): Reference[] =>
  partsOf(words).filter(
    (part) =>
      typeof part !== 'string' &&
      part.kind !== 'quantity' &&
      part.kind !== 'time' &&
      part.kind !== 'verb',
  );

function subjectOf(reference: Reference): Subject {
  if (reference.kind === 'broker') return { broker: reference.id };
  if (reference.kind === 'partition') return { topic: reference.topic };
  if (reference.kind !== 'client') return { [reference.kind]: reference.name };
  return { clientId: reference.name, user: reference.user ?? undefined };
}

/** All that its findings are about, reach, or name in their evidence. */
const namedBy = (findings: Finding[]): Subject[] =>
  findings.flatMap(({ kind, spells }) =>
    spells.flatMap(({ subject, reach, worst }) => {
      const { summary, evidence } = tell(kind, worst, 'past');
      const told = [summary, ...evidence.flatMap(({ label, observed }) => [label, observed])];
      return [
        subject,
        ...reach.brokers.map((broker) => ({ broker })),
        ...(reach.topics ?? []).map((topic) => ({ topic })),
        ...(reach.clients ?? []).map((clientId) => ({ clientId })),
        ...told.flatMap(referencesIn).map(subjectOf),
      ];
    }),
  );

/** No part of the rule differs from the client's, and one is its own unless all are defaults. */
function canGovern({ user, clientId }: QuotaEntity, client: Subject): boolean {
  if (client.user === undefined && client.clientId === undefined) return false;
  const compared = [
    [user === ANONYMOUS && client.user === undefined ? null : user, client.user],
    [clientId, client.clientId],
  ].filter(([name]) => typeof name === 'string');
  const known = compared.filter(([, own]) => own !== undefined);
  return known.every(([name, own]) => name === own) && (compared.length === 0 || known.length > 0);
}

/** The changes that can bear on an incident, oldest first, and the number of those that cannot. */
export function relatedChanges({ findings, hurt, marks, quotaChanges }: IncidentChanges) {
  // The first release stored only sentences, so nobody can be ruled out as named in them.
  if (findings.some(({ spells }) => spells.some(({ worst }) => worst.version === SENTENCES))) {
    return { related: marks, unrelated: 0 };
  }
  const named = namedBy(findings);
  const isOfBrokers = findings.some(
    ({ kind, quotaType, subject, reach }) =>
      !quotaType && !isOfGroups(kind, { subject, reach }) && reach.brokers.length > 0,
  );
  // Whoever loads a slow broker can be its cause, or its cure.
  const loading = findings.some(({ kind, reach }) => makesSlow(kind) && !reach.topics)
    ? hurt.map(({ subject }) => subject)
    : [];
  // A lost copy reaches every topic that had one there, whatever its other settings.
  const namedForItself = namedBy(findings.filter(({ kind }) => !CAUSES[kind].charts.isr));
  const began = Math.min(...findings.map(({ since }) => since));

  function isRelatedQuota({ at, entity, key, before, after }: QuotaChange): boolean {
    if (key === IP_QUOTA_KEY) return findings.some(({ kind }) => kind === 'connections-limited');
    if (findings.every(({ quotaType }) => quotaType)) {
      return findings.some(
        ({ quotaType, subject }) =>
          quotaType && QUOTA_KEYS[quotaType] === key && canGovern(entity, subject),
      );
    }
    const letsInMore = at <= began && before !== null && (after ?? Infinity) > before;
    return [...named, ...(letsInMore ? loading : [])].some((one) => canGovern(entity, one));
  }

  function isRelated(mark: Mark): boolean {
    const { kind, summary, topic, broker } = mark;
    const isEdit = ['config-changed', 'partitions-added', 'reassignment'].includes(kind);
    if (!isEdit || (kind === 'reassignment' && isOfBrokers)) return true;
    const references = referencesIn(summary).map(subjectOf);
    const edited = topic === undefined && broker === undefined ? references : [{ topic, broker }];
    if (edited.length === 0 || edited.length >= MOST_NAMED) return true;
    const topics =
      kind !== 'config-changed'
        ? named
        : BEARS_ON_BROKERS.test(plainText(summary))
          ? [...named, ...loading]
          : namedForItself;
    return edited.some((one) =>
      one.topic === undefined
        ? named.some((subject) => subject.broker === one.broker) &&
          (isOfBrokers || /^(client\.)?quota\.|connection/.test(plainText(summary)))
        : topics.some((subject) => subject.topic === one.topic),
    );
  }

  // A mark holds only words, and stands for many edits at once. The history of quotas has each.
  const edits = quotaChanges.filter(({ initial }) => !initial);
  const editedAt = new Set(edits.map(({ at }) => at));
  const others = marks.filter(({ kind, at }) => kind !== 'quota-changed' || !editedAt.has(at));
  const related = [...edits.filter(isRelatedQuota).map(quotaMark), ...others.filter(isRelated)];
  return {
    related: related.sort((a, b) => a.at - b.at),
    unrelated: edits.length + others.length - related.length,
  };
}

export const ofUnrelatedChanges = (count: number): string =>
  count === 0 ? '' : `${formatCount(count, 'unrelated edit is', 'unrelated edits are')} left out.`;
