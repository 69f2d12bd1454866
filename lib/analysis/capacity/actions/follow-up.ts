import { countBy } from 'es-toolkit';
import { formatList } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { capital, say } from '@/lib/text/words';
import { isEmpty, type Action, type ActionStatus, type FoundAction } from '../review';
import { isSameConcern, standingIn, type Standing, type Week } from './concerns';

const STATUS_LABELS = { new: 'New', 'still-open': 'Still open', done: 'Done' };

/** `asked` is what cannot be told: whether one of this week is new, or one of last week done. */
export const statusLabel = ({ status }: Action, asked: 'new' | 'done'): string =>
  status === 'unknown' ? `Cannot tell if ${asked}` : STATUS_LABELS[status];

export const ownerOfAction = ({ team }: FoundAction): string =>
  team === null ? 'the operators' : `team ${team}`;

/** "Still open; for team payments". */
export const describeStanding = (action: Action): string =>
  `${statusLabel(action, 'new')}; for ${ownerOfAction(action)}`;

const counterpartIn = ({ actions }: Week, { concerns }: FoundAction) =>
  actions.find((other) =>
    other.concerns.some((one) => concerns.some((own) => isSameConcern(one, own))),
  );

function sinceLastWeek(action: FoundAction, now: Week, before: Week | null): Action {
  const told = (status: ActionStatus, statusNote: Words) => ({ ...action, status, statusNote });
  if (!before) return told('unknown', 'There is no review of last week to compare with.');
  const earlier = counterpartIn(before, action);
  if (earlier) return told('still-open', say`Last week: ${earlier.summary}`);
  const { state, why } = standingIn('last', action.concerns[0], { this: now, last: before });
  if (state === 'unseen') return told('unknown', say`${capital(why)}.`);
  return told(state === 'holds' ? 'still-open' : 'new', say`Last week, ${why}.`);
}

/** For one of last week's that is not among this week's. Each broker, topic or client in it must be seen to be clear. */
function whatBecameOf(action: FoundAction, now: Week, before: Week): Action {
  const told = (status: ActionStatus, statusNote: Words) => ({ ...action, status, statusNote });
  const [lead, ...rest] = action.concerns;
  const weeks = { this: now, last: before };
  const first = standingIn('this', lead, weeks);
  const all = [first, ...rest.map((concern) => standingIn('this', concern, weeks))];
  const find = (state: Standing['state']) => all.find((standing) => standing.state === state);
  const { state, why } = find('holds') ?? find('unseen') ?? first;
  if (state === 'unseen') return told('unknown', say`${capital(why)}.`);
  return told(state === 'holds' ? 'still-open' : 'done', say`This week, ${why}.`);
}

/** "Since last week: 1 new, 2 still open and 1 done." */
export function countStatuses(actions: readonly Action[]): string {
  const counts = countBy(actions, ({ status }) => status);
  const parts = (['new', 'still-open', 'done', 'unknown'] as const).flatMap((status) => {
    const label =
      status === 'unknown' ? 'that cannot be told' : STATUS_LABELS[status].toLowerCase();
    return counts[status] ? `${counts[status]} ${label}` : [];
  });
  return parts.length > 0
    ? `Since last week: ${formatList(parts)}.`
    : 'Last week’s review had no action either.';
}

/** Holds a week's actions against those of the week before, which is null if it was not watched. */
export function followUp(now: Week, lastWeek: Week | null) {
  const before = lastWeek && !isEmpty(lastWeek.figures) ? lastWeek : null;
  const actions = now.actions.map((action) => sinceLastWeek(action, now, before));
  const earlierActions =
    before?.actions
      .filter((action) => !counterpartIn(now, action))
      .map((action) => whatBecameOf(action, now, before)) ?? [];
  return {
    actions,
    earlierActions,
    hasLastWeek: before !== null,
    sinceLastWeek: before
      ? countStatuses([...actions, ...earlierActions])
      : 'There is no review of last week, so nothing can be called new or done.',
  };
}
