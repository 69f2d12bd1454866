import type { ReactNode } from 'react';
import { AdviceList } from '@/app/_components/advice-list';
import { Badge, SeverityBadge, type Tone } from '@/app/_components/badge';
import { EvidenceList } from '@/app/_components/evidence-list';
import { Link } from '@/app/_components/link';
import { LinkScope } from '@/app/_components/link-scope';
import { Prose } from '@/app/_components/prose';
import { Section } from '@/app/_components/section';
import { SourceNote } from '@/app/_components/source-note';
import { clusterLinks } from '@/app/_lib/links';
import { ownerOfAction, statusLabel } from '@/lib/analysis/capacity/actions/follow-up';
import { WEEK_MS } from '@/lib/analysis/capacity/calendar';
import type { FleetReview } from '@/lib/analysis/capacity/fleet-review';
import type { Action, ActionStatus, Review } from '@/lib/analysis/capacity/review';
import type { TimeRange } from '@/lib/model/time-range';
import { ACTION_SOURCES } from './review-sources';

const STATUS_TONES: Record<ActionStatus, Tone> = {
  new: 'info',
  'still-open': 'warning',
  done: 'good',
  unknown: 'unknown',
};
/** A long list across clusters is read by its headings. */
const MOST_UNFOLDED = 5;

interface ItemProps {
  action: Action;
  /** Its cluster, where the list has several. */
  place: ReactNode;
}

function CurrentAction({ action, place, number }: ItemProps & { number: number }) {
  const { kind, severity, status, statusNote, summary, evidence, advice } = action;
  const details = (
    <div className="grid grid-cols-1 gap-x-8 gap-y-2 px-4 py-2 lg:grid-cols-2 print:grid-cols-2">
      <EvidenceList evidence={evidence} />
      <div className="py-1.5 [&>ol]:list-none [&>ol]:pl-0">
        <AdviceList advice={advice} />
      </div>
    </div>
  );
  return (
    <li data-action={kind} data-status={status} className="card break-inside-avoid">
      <div className="space-y-1 border-b px-4 py-2.5">
        <div className="flex flex-wrap items-center justify-between gap-x-2.5 gap-y-1">
          <SeverityBadge severity={severity} />
          <h3 className="min-w-0 flex-1 font-semibold wrap-anywhere max-sm:order-last max-sm:basis-full">
            {number}. {place}
            <Prose>{summary}</Prose>
          </h3>
          <SourceNote source={ACTION_SOURCES[kind]} />
        </div>
        <p className="text-muted text-[13px] wrap-anywhere">
          <Badge tone={STATUS_TONES[status]}>{statusLabel(action, 'new')}</Badge>{' '}
          <span className="text-ink font-medium">For {ownerOfAction(action)}.</span>{' '}
          <Prose>{statusNote}</Prose>
        </p>
      </div>
      {place && number > MOST_UNFOLDED ? (
        <details>
          <summary className="link px-4 py-1.5 text-[13px]">Evidence and advice</summary>
          {details}
        </details>
      ) : (
        details
      )}
    </li>
  );
}

const EarlierAction = ({ action, place }: ItemProps) => (
  <li
    data-earlier-action={action.kind}
    data-status={action.status}
    className="px-4 py-2 wrap-anywhere"
  >
    <p>
      <Badge tone={STATUS_TONES[action.status]}>{statusLabel(action, 'done')}</Badge> {place}
      <Prose>{action.summary}</Prose>
    </p>
    <p className="text-muted text-[13px]">
      <span className="text-ink font-medium">For {ownerOfAction(action)}.</span>{' '}
      <Prose>{action.statusNote}</Prose>
    </p>
  </li>
);

/** What needs doing, and what became of the rest of last week's list. */
export function ActionSections({ review }: { review: Review | FleetReview }) {
  const { week, sinceLastWeek } = review;
  const lastWeek = { from: Math.max(0, week.from - WEEK_MS), to: week.from };
  const listed = (
    actions: (Action & { cluster?: string })[],
    range: TimeRange,
    draw: (item: ItemProps, number: number) => ReactNode,
  ) =>
    actions.map((action, index) => {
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
          {draw({ action, place }, index + 1)}
        </LinkScope>
      );
    });
  return (
    <>
      {review.actions.length > 0 && (
        <Section id="actions" title="What needs doing" hint={`Most urgent first. ${sinceLastWeek}`}>
          <ol className="space-y-2.5">
            {listed(review.actions, week, (item, number) => (
              <CurrentAction {...item} number={number} />
            ))}
          </ol>
        </Section>
      )}
      {review.earlierActions.length > 0 && (
        <Section
          id="earlier-actions"
          title="Last week’s other actions"
          hint="In last week’s words."
        >
          <ul className="card divide-y">
            {listed(review.earlierActions, lastWeek, (item) => (
              <EarlierAction {...item} />
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
