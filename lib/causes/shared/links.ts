import { groupsOf } from '@/lib/model/finding';
import type { Link } from '../cause';

export const sameBroker: Link = (cause, effect) =>
  cause.subject.broker !== undefined && cause.subject.broker === effect.subject.broker;

export const overlapping: Link = ({ reach }, effect) =>
  reach.brokers.some((id) => effect.reach.brokers.includes(id));

/** A struggling leader starves its followers, so they look slow though the fault is its own. */
const leads: Link = ({ subject }, { reach }) =>
  reach.brokers.length === 1 && reach.brokers[0] === subject.broker;

/** Each names a broker of its own, and the effect is not confined to what the cause's broker leads. */
export const onOtherBrokers: Link = (cause, effect) =>
  cause.subject.broker !== undefined &&
  effect.subject.broker !== undefined &&
  !sameBroker(cause, effect) &&
  !leads(cause, effect);

export const unattributed: Link = (cause, effect) =>
  effect.subject.broker === undefined && overlapping(cause, effect);

export const either =
  (...links: Link[]): Link =>
  (cause, effect) =>
    links.some((link) => link(cause, effect));

export const sameOrUnattributed = either(sameBroker, unattributed);

const followsOrLeads = either(sameBroker, leads, unattributed);

export const OF_A_STRUGGLING_BROKER = {
  'isr-flapping': followsOrLeads,
  'slow-replication': followsOrLeads,
  'under-replicated': either(sameBroker, leads),
  'request-errors': sameBroker,
};

const sameGroupAndTopic: Link = (cause, effect) =>
  groupsOf(cause).some((group) => group === effect.subject.group) &&
  (effect.reach.topics ?? []).every((topic) => cause.reach.topics?.includes(topic) ?? true);

/** For a cause that keeps groups from reading. */
export const OF_HELD_GROUPS = { 'consumer-behind': sameGroupAndTopic };
