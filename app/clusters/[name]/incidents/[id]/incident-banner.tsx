import { Badge, SeverityBadge } from '@/app/_components/badge';
import { DownloadLink } from '@/app/_components/download-link';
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
          <DownloadLink href={links.api(`/incidents/${encodeURIComponent(id)}`, markdown)}>
            Export as Markdown
          </DownloadLink>
        </div>
      </div>
      <p className="max-w-5xl text-base leading-snug wrap-anywhere">
        <Prose>{summary}</Prose>
      </p>
      <p className="text-muted text-[13px]">
        <TimeSpan range={span} /> · {formatDuration(span.to - span.from)}
        {closedAt === null && ' so far'}
      </p>
    </section>
  );
}
