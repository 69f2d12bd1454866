import type { ReactNode } from 'react';
import { AdviceList } from '@/app/_components/advice-list';
import { Badge, ToneIcon, type Tone } from '@/app/_components/badge';
import { EvidenceList } from '@/app/_components/evidence-list';
import { Fold } from '@/app/_components/fold';
import { Link } from '@/app/_components/link';
import { LinkScope } from '@/app/_components/link-scope';
import { Prose } from '@/app/_components/prose';
import { SourceNote } from '@/app/_components/source-note';
import { clusterLinks } from '@/app/_lib/links';
import {
  describeStanding,
  ownerOfAction,
  statusLabel,
} from '@/lib/analysis/capacity/actions/follow-up';
import { WEEK_MS } from '@/lib/analysis/capacity/calendar';
import type { FleetReview } from '@/lib/analysis/capacity/fleet-review';
import { type Action, type ActionStatus, type Review } from '@/lib/analysis/capacity/review';
import type { TimeRange } from '@/lib/model/time-range';
import { formatCount } from '@/lib/model/units';
import { ACTION_SOURCES } from './review-sources';

const STATUS_TONES: Record<ActionStatus, Tone> = {
  new: 'info',
  'still-open': 'warning',
  done: 'good',
  unknown: 'unknown',
};
const SHORT_LIST = 4;

interface ItemProps {
  action: Action;
  /** Its cluster, where the list has several. */
  place: ReactNode;
}

function CurrentAction({ action, place }: ItemProps) {
  const { kind, severity, status, statusNote, summary, evidence, advice } = action;
  return (
    <li
      data-action={kind}
      data-status={status}
      className="group/action flex gap-2 py-2 text-[13px] leading-5 wrap-anywhere"
    >
      <ToneIcon tone={severity} className="mt-0.5 size-4" />
      <div className="min-w-0 flex-1">
        {/* A disk's summary names the teams itself. */}
        <h3 className={`text-sm font-medium ${action.filledBy ? '[&_.owner]:hidden' : ''}`}>
          <span className="sr-only">{severity}: </span>
          {place}
          <Prose>{summary}</Prose>
        </h3>
        {advice[0] && (
          <p className="text-muted line-clamp-2 group-has-open/action:hidden print:hidden">
            <Prose>{advice[0].text}</Prose>
          </p>
        )}
        <Fold plain title="Steps and evidence" gist={describeStanding(action)}>
          <AdviceList advice={advice} />
          <EvidenceList evidence={evidence} />
          <div className="text-muted flex items-start justify-between gap-2">
            <p className={action.filledBy && '[&_.owner]:hidden'}>
              <Prose>{statusNote}</Prose>
            </p>
            <SourceNote source={ACTION_SOURCES[kind]} />
          </div>
        </Fold>
      </div>
    </li>
  );
}

const EarlierAction = ({ action, place }: ItemProps) => (
  <li data-earlier-action={action.kind} data-status={action.status} className="py-2 wrap-anywhere">
    <p className={action.filledBy && '[&_.owner]:hidden'}>
      <Badge tone={STATUS_TONES[action.status]}>{statusLabel(action, 'done')}</Badge> {place}
      <Prose>{action.summary}</Prose>
    </p>
    <p className="text-muted text-[13px]">
      <span className="text-ink font-medium">For {ownerOfAction(action)}.</span>{' '}
      <Prose>{action.statusNote}</Prose>
    </p>
  </li>
);

interface ListProps {
  review: Review | FleetReview;
  actions: (Action & { cluster?: string })[];
  range: TimeRange;
  Item: (props: ItemProps) => ReactNode;
}

const ActionList = ({ review, actions, range, Item }: ListProps) => (
  <ol className="divide-y">
    {actions.map((action, index) => {
      const { cluster } = action;
      const place = cluster !== undefined && (
        <>
          <Link href={clusterLinks(cluster, { to: range.to }).capacity()}>{cluster}</Link>:{' '}
        </>
      );
      return (
        <LinkScope
          key={index}
          cluster={cluster ?? ('cluster' in review ? review.cluster : '')}
          {...range}
        >
          <Item action={action} place={place} />
        </LinkScope>
      );
    })}
  </ol>
);

/** The most urgent actions, and the others folded. */
export function Actions({ review }: { review: Review | FleetReview }) {
  const { actions, week, sinceLastWeek } = review;
  const rest = actions.slice(SHORT_LIST);
  const list = (some: ListProps['actions']) => (
    <ActionList review={review} actions={some} range={week} Item={CurrentAction} />
  );
  return (
    <section id="actions" className="card px-4 py-3">
      <h2 className="text-[15px] font-semibold">
        {actions.length > 0
          ? `${formatCount(actions.length, 'thing needs', 'things need')} doing`
          : 'Nothing that could be checked needs doing'}
      </h2>
      <p className="text-muted text-[13px]">
        {actions.length > 1 && 'Most urgent first. '}
        {sinceLastWeek}
      </p>
      {actions.length > 0 && list(actions.slice(0, SHORT_LIST))}
      {rest.length > 0 && (
        <Fold plain title={formatCount(rest.length, 'more action')} className="border-t pt-2">
          {list(rest)}
        </Fold>
      )}
    </section>
  );
}

/** What became of the rest of last week's list. */
export function EarlierActions({ review }: { review: Review | FleetReview }) {
  const { week, earlierActions } = review;
  if (earlierActions.length === 0) return null;
  const lastWeek = { from: Math.max(0, week.from - WEEK_MS), to: week.from };
  const done = earlierActions.filter(({ status }) => status === 'done');
  return (
    <Fold
      id="earlier-actions"
      title="Last week’s other actions"
      gist={`${done.length} of ${earlierActions.length} done. In last week’s words.`}
    >
      <ActionList review={review} actions={earlierActions} range={lastWeek} Item={EarlierAction} />
    </Fold>
  );
}
