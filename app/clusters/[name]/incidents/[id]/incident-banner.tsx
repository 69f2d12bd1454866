import { Download } from 'lucide-react';
import { Badge, SeverityBadge } from '@/app/_components/badge';
import { Link } from '@/app/_components/link';
import { Prose } from '@/app/_components/prose';
import { TimeSpan } from '@/app/_components/time';
import type { ClusterView } from '@/app/_data/cluster-view';
import { spanOf } from '@/lib/analysis/incidents/timeline';
import type { Incident } from '@/lib/model/finding';
import { FINDING_TITLES } from '@/lib/model/finding-titles';
import { formatDuration } from '@/lib/model/units';

export function IncidentBanner({
  view: { links },
  incident,
}: {
  view: ClusterView;
  incident: Incident;
}) {
  const { id, kind, severity, summary, closedAt } = incident;
  const span = spanOf(incident);
  const markdown = { format: 'markdown', from: null, to: null };
  return (
    <section aria-label="Incident" className="card space-y-2 p-4 sm:px-5">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <h1 className="text-xl font-semibold tracking-tight">{FINDING_TITLES[kind]}</h1>
        <SeverityBadge severity={severity} />
        {closedAt === null ? <Badge tone="info">Open</Badge> : <Badge tone="good">Closed</Badge>}
        <div className="flex gap-2 sm:ml-auto print:hidden">
          <Link href={links.triage()} className="button">
            Triage of that time
          </Link>
          <a
            href={links.api(`/incidents/${encodeURIComponent(id)}`, markdown)}
            download
            className="button"
          >
            <Download aria-hidden className="size-3.5" />
            Export as Markdown
          </a>
        </div>
      </div>
      <p className="max-w-5xl text-base leading-snug wrap-anywhere">
        <Prose links={links}>{summary}</Prose>
      </p>
      <p className="text-muted flex flex-wrap gap-x-3 text-[13px]">
        <span>
          <TimeSpan range={span} /> · {formatDuration(span.to - span.from)}
          {closedAt === null && ' so far'}
        </span>
      </p>
    </section>
  );
}
