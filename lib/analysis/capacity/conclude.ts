import type { Team } from '@/lib/model/teams';
import { formatCount } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { joined, say } from '@/lib/text/words';
import type { Week } from './actions/concerns';
import { failoverActions } from './actions/failover-actions';
import { followUp } from './actions/follow-up';
import { limitActions } from './actions/limit-actions';
import { quotaActions, type KnownQuotas } from './actions/quota-actions';
import { recurringIncidentActions, replicationActions } from './actions/trouble-actions';
import { blindSpotsOf, stillUnread, whyNoForecast } from './blind-spots';
import { formatDate } from './calendar';
import { HORIZON_DAYS } from './forecast/forecast';
import { quarterAnswer } from './quarter-answer';
import {
  isEmpty,
  moreSevereFirst,
  type FoundAction,
  type Review,
  type ReviewFigures,
} from './review';
import { describeAnyOf } from './wording';

export function survivalAnswer({ losses }: ReviewFigures): {
  tone: 'critical' | 'warning' | 'unknown' | 'good';
  sentence: Words;
} {
  const [worst] = losses;
  const any = losses.some(({ rack }) => rack !== null)
    ? 'any one broker or rack'
    : 'any one broker';
  const fatal = losses.filter(
    ({ outcome }) => outcome === 'unavailable' || outcome === 'overloaded',
  );
  if (fatal.length > 0) {
    const sentence = say`The cluster does not fully survive the loss of ${describeAnyOf(fatal)}.`;
    return { tone: 'critical', sentence };
  }
  if (!worst || losses.some(({ unknown }) => unknown)) {
    return {
      tone: 'unknown',
      sentence: `Cannot tell whether the cluster survives the loss of ${any}.`,
    };
  }
  const margin = worst.outcome === 'tight' ? ', but without its safety margin' : '';
  const sentence = `The cluster survives the loss of ${any} at its peak${margin}.`;
  return { tone: margin ? 'warning' : 'good', sentence };
}

export const survivalSentence = (figures: ReviewFigures): Words => survivalAnswer(figures).sentence;

/** The summary, but for the brokers that the next quarter needs. */
function weekSentences(figures: ReviewFigures, actions: FoundAction[]): Words[] {
  const [first] = actions;
  const firstLimit = actions.find(({ kind }) => kind === 'limit');
  const hasDate = figures.forecasts.some(({ daysLeft }) => daysLeft !== null);
  return [
    first
      ? say`${formatCount(actions.length, 'thing needs', 'things need')} doing${actions.length > 1 ? '. The most urgent' : ''}: ${first.summary}`
      : 'Nothing that could be checked needs doing.',
    firstLimit && firstLimit !== first ? firstLimit.summary : [],
    first?.kind === 'failover' ? [] : survivalSentence(figures),
    whyNoForecast(figures) ??
      (hasDate ? [] : `No known limit is forecast to be reached within ${HORIZON_DAYS} days.`),
  ].flat();
}

const summaryOf = (figures: ReviewFigures, actions: FoundAction[]): Words =>
  isEmpty(figures)
    ? figures.unreadMs
      ? `There is nothing to review so far: ${stillUnread(figures.unreadMs)}.`
      : 'Nothing was measured in this week, so there is nothing to review.'
    : joined([...weekSentences(figures, actions), quarterAnswer(figures).sentence], ' ');

/** The most urgent first. */
export const findActions = (
  figures: ReviewFigures,
  known: KnownQuotas,
  teams: readonly Team[],
): FoundAction[] =>
  // Among equals the order below holds: what runs out, what would break, and who was held back.
  [
    ...limitActions(figures),
    ...failoverActions(figures, teams),
    ...quotaActions(figures, known, teams),
    ...replicationActions(figures),
    ...recurringIncidentActions(figures, teams),
  ].sort(moreSevereFirst);

/** Says what a week comes to, and what has changed since the one before. */
export function conclude(thisWeek: Week, lastWeek: Week | null): Review {
  const { figures } = thisWeek;
  const { cluster, week, zone, simulated } = figures;
  return {
    ...figures,
    title: `Capacity review of ${cluster}, week to ${formatDate(week.to - 1, zone)}${simulated ? ' (simulated history)' : ''}`,
    summary: summaryOf(figures, thisWeek.actions),
    ...followUp(thisWeek, lastWeek),
    blindSpots: blindSpotsOf(figures),
  };
}
