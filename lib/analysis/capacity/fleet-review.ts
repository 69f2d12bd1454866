import { partition } from 'es-toolkit';
import { SEVERITIES } from '@/lib/model/finding';
import type { TimeRange } from '@/lib/model/time-range';
import { formatCount, formatNames } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { joined, say } from '@/lib/text/words';
import { countStatuses } from './actions/follow-up';
import { formatDate } from './calendar';
import { quarterAnswer } from './quarter-answer';
import { isEmpty, moreSevereFirst, type Action, type Review } from './review';

export type InCluster<Item> = Item & { cluster: string };

interface FleetFigures {
  week: TimeRange;
  zone: string;
  reviews: Review[];
  /** The clusters whose review could not be made. */
  unread: InCluster<{ problem: string }>[];
}

export interface FleetReview extends FleetFigures {
  title: string;
  summary: Words;
  /** Of all clusters, the most urgent first. */
  actions: InCluster<Action>[];
  earlierActions: InCluster<Action>[];
  sinceLastWeek: string;
}

const namesOf = (some: readonly { cluster: string }[]) =>
  formatNames(some.map(({ cluster }) => cluster));

/** Only a warning or worse goes before a cluster of which nothing is known. */
function urgencyOf(review: Review): number {
  const [first] = review.actions;
  if (first) return SEVERITIES.indexOf(first.severity);
  return isEmpty(review) ? 0.5 : -1;
}

function summaryOf({ reviews, unread }: FleetFigures, actions: FleetReview['actions']): Words {
  if (reviews.length + unread.length === 0) return 'No cluster was watched in this week.';
  const [first] = actions;
  const measured = reviews.filter((review) => !isEmpty(review));
  const needing = (needsMore: boolean | null) =>
    measured.filter((review) => quarterAnswer(review).needsMore === needsMore);
  const about = (some: readonly { cluster: string }[], sentence: (names: string) => string) =>
    some.length > 0 ? [sentence(namesOf(some))] : [];
  const where = formatCount(new Set(actions.map(({ cluster }) => cluster)).size, 'cluster');
  const lead = first
    ? say`${formatCount(actions.length, 'thing needs', 'things need')} doing, in ${where}. The most urgent is in “${first.cluster}”: ${first.summary}`
    : 'Nothing that could be checked needs doing.';
  return joined(
    [
      ...(measured.length > 0 ? [lead] : []),
      ...about(needing(true), (names) => `On present trends, more brokers are needed in ${names}.`),
      ...about(
        needing(null),
        (names) => `Cannot tell whether more brokers are needed in ${names}.`,
      ),
      ...about(reviews.filter(isEmpty), (names) => `Nothing was measured in ${names}.`),
      ...about(unread, (names) => `Brakelight could not make the review of ${names}.`),
    ],
    ' ',
  );
}

/** One review out of each cluster's own. */
export function concludeFleet(figures: FleetFigures): FleetReview {
  const reviews = figures.reviews.toSorted((a, b) => urgencyOf(b) - urgencyOf(a));
  const gathered = (list: 'actions' | 'earlierActions') =>
    reviews
      .flatMap((review) => review[list].map((action) => ({ ...action, cluster: review.cluster })))
      .sort(moreSevereFirst);
  const [actions, earlierActions] = [gathered('actions'), gathered('earlierActions')];
  const [compared, alone] = partition(reviews, ({ hasLastWeek }) => hasLastWeek);
  const sinceLastWeek = [
    compared.length > 0 && countStatuses([...actions, ...earlierActions]),
    alone.length > 0 &&
      `There is no review of last week for ${namesOf(alone)}, so nothing there can be called new or done.`,
  ];
  const { week, zone } = figures;
  return {
    ...figures,
    reviews,
    title: `Capacity review of all clusters, week to ${formatDate(week.to - 1, zone)}`,
    summary: summaryOf({ ...figures, reviews }, actions),
    actions,
    earlierActions,
    sinceLastWeek: sinceLastWeek.filter(Boolean).join(' '),
  };
}
