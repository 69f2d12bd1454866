import type { ReactNode } from 'react';
import { FirstAdvice } from '@/app/_components/advice-list';
import { SeverityBadge } from '@/app/_components/badge';
import { DownloadLink } from '@/app/_components/download-link';
import { Action, Effects } from '@/app/_components/finding-row';
import { IncidentState } from '@/app/_components/incident-table';
import { Link } from '@/app/_components/link';
import { Prose } from '@/app/_components/prose';
import { VerdictBadge } from '@/app/_components/verdict';
import type { ClusterView } from '@/app/_data/cluster-view';
import { runbookLink } from '@/app/_lib/links';
import { harmSummary } from '@/lib/answer/incidents/hurt-words';
import { CAUSES } from '@/lib/causes/causes';
import type { LoadedIncident } from '@/lib/queries/incident';
import { joined } from '@/lib/text/words';

const Part = ({ title, children }: { title: string; children: ReactNode }) => (
  <div className="grid grid-cols-1 gap-x-4 gap-y-0.5 border-t px-3 py-2 sm:grid-cols-[7rem_minmax(0,1fr)] sm:px-4 sm:py-3">
    <h2 className="eyebrow sm:leading-6">{title}</h2>
    <div className="max-w-5xl space-y-1.5 leading-snug wrap-anywhere sm:text-base">{children}</div>
  </div>
);

const ASIDE = 'text-muted text-[13px] empty:hidden';

/** What happened, who is hurt and what to do. */
export function IncidentBanner({
  view: { links },
  incident,
}: {
  view: ClusterView;
  incident: LoadedIncident;
}) {
  const { id, kind, title, severity, answer, causes, harm, closedAt } = incident;
  const [root] = causes;
  const markdown = { format: 'markdown', from: null, to: null };
  return (
    <section aria-label="Incident" className="card">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 px-3 py-2.5 sm:px-4">
        <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
        <SeverityBadge severity={severity} />
        <IncidentState incident={incident} />
      </div>
      <Part title="What happened">
        <p>
          <Prose>{root?.sentence ?? incident.summary}</Prose>
        </p>
        {root && (
          <p className={ASIDE}>
            <Prose>{joined([root.when, ...root.notes], ' ')}</Prose> <Effects finding={root} />
          </p>
        )}
      </Part>
      <Part title={closedAt === null ? 'Who is hurt' : 'Who was hurt'}>
        <p>
          <Prose>{harmSummary(harm)}</Prose>{' '}
          {harm.hurt.length > 1 && (
            <a href="#hurt" className="link text-[13px]">
              See each
            </a>
          )}
        </p>
        <p className={`${ASIDE} ${harm.hurt.length > 1 ? 'max-sm:hidden' : ''}`}>
          {harm.caveats.join(' ')}
        </p>
      </Part>
      <Part title="What to do">
        <Action>{root?.action ?? CAUSES[kind].action}</Action>
        {root && <FirstAdvice advice={root.advice} />}
      </Part>
      <div className="flex flex-wrap items-center gap-2 border-t px-3 py-2 text-[13px] sm:px-4">
        <p className="min-w-0 flex-1 basis-72 wrap-anywhere">
          <Link href={links.triage()} className="link mr-1">
            Triage of that time
          </Link>{' '}
          <VerdictBadge triage={answer} />{' '}
          <span className="text-muted">
            <Prose>{joined(answer.qualifiers, ' ')}</Prose>
          </span>
        </p>
        <div className="flex gap-2 print:hidden">
          <Link href={runbookLink(kind)} className="button">
            Runbook
          </Link>
          <DownloadLink href={links.api(`/incidents/${encodeURIComponent(id)}`, markdown)}>
            Export as Markdown
          </DownloadLink>
        </div>
      </div>
    </section>
  );
}
