import { CAUSES, FINDING_KINDS, makesSlow } from '@/lib/causes/causes';
import type { BlindSpot } from '@/lib/model/finding';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { clause, list, say } from '@/lib/text/words';
import type { Entry } from './reported-findings';
import type { Scope } from './scope';

export const WHOSE_TOPIC =
  'Kafka does not show which topics that client uses, so it may not use this one.';

export const ONLY_THE_TEAM = 'This leaves out the throttling of clients that are not the team’s.';

/** Said of every name that a team's view lacks, so it tells nothing about which exist. */
export const ONLY_OWN_NAMES =
  'A team’s view holds only the names that the config gives the team, so any other counts as not seen.';

export const WHOSE_GROUP =
  'Other programs use the same client id, so that group may not be yours. Ask by the group to be sure.';

/** For slowness that reaches only traffic of a kind that the client was not seen to send. */
export function ofOtherTraffic(
  { name, traffic, seesOtherTraffic }: Scope,
  slowness?: Entry,
): Words | null {
  if (!name || !slowness) return null;
  const [seen, other] = traffic === 'fetch' ? ['read', 'writes'] : ['write', 'reads'];
  return seesOtherTraffic
    ? say`Some ${other} on its brokers were in trouble, but ${name} was only seen to ${seen}.`
    : say`Without a quota on them Kafka does not show who ${other}, and ${name} was only seen to ${seen}. If it also ${other}, this may be its cause: ${clause(slowness.sentence)}.`;
}

export const ofExpected = (expected?: Entry): Words | null =>
  expected
    ? say`This leaves out what the config marks as expected: ${clause(expected.sentence)}.`
    : null;

/** A blind spot of some groups names them to their own clients, and in the answer for the whole cluster. */
export function asToldTo(
  { name, groups: own }: Scope,
  { groups, ...spot }: BlindSpot,
): BlindSpot[] {
  if (!groups || (name && !own)) return [spot];
  const told = groups.filter((group) => own?.has(group) ?? true);
  const summary = say`${spot.summary} That concerns ${named.groups(told)}.`;
  return told.length > 0 ? [{ ...spot, summary }] : [];
}

/** For a consumer, to whom silence about its lag would read as keeping up. */
export const ofUnreadLag = ({ groups, unseen }: Scope, spots: BlindSpot[]): Words | null =>
  (groups?.size && !unseen && spots.find(({ kind }) => kind === 'consumer-behind')?.summary) ||
  null;

/** Names the causes of slowness that some broker could not be checked for, though that does not rule out `healthy`. */
export function ofUnchecked(blindSpots: BlindSpot[]): Words | null {
  const unchecked = blindSpots.filter(({ essential, brokers }) => !essential && brokers.length > 0);
  const kinds = FINDING_KINDS.filter(
    (kind) =>
      (makesSlow(kind) || kind === 'client-throttled') &&
      unchecked.some((spot) => spot.kind === kind),
  );
  const titles = kinds.map((kind) =>
    kind === 'client-throttled' ? 'some kinds of quota' : clause(CAUSES[kind].title),
  );
  return titles.length > 0 ? say`Not every broker could be checked for ${list(titles)}.` : null;
}
