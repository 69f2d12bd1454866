import type { ClusterView } from '@/app/_data/cluster-view';
import { changeQuery } from '@/app/_lib/search-params';
import type { ReportedFinding } from '@/lib/model/triage';
import { formatCount } from '@/lib/model/units';
import { FindingRow } from './finding-row';
import { Link } from './link';
import { Section } from './section';

const SHOWN_AT_FIRST = 6;
const MOST_SHOWN = 200;

interface FindingRowsProps {
  view: Pick<ClusterView, 'links' | 'query'>;
  findings: ReportedFinding[];
}

export function FindingRows({ view: { links, query }, findings }: FindingRowsProps) {
  const most = query.findings ? MOST_SHOWN : SHOWN_AT_FIRST;
  // A hundred throttled clients must not hide a failed disk.
  const leadsItsKind = (finding: ReportedFinding) =>
    finding.ongoing && findings.find(({ kind }) => kind === finding.kind) === finding;
  const shown = findings.filter((finding, index) => index < most || leadsItsKind(finding));
  const rest = formatCount(findings.length - shown.length, 'more finding');
  return (
    <div className="card divide-y">
      {shown.map((finding) => (
        <FindingRow key={finding.key} finding={finding} links={links} />
      ))}
      {shown.length < findings.length && (
        <p className="text-muted py-1.5 pr-3 pl-9 text-[13px]">
          {query.findings ? (
            `And ${rest}. Choose a shorter range to see them.`
          ) : (
            <Link href={changeQuery(query, { findings: 'all' })} scroll={false}>
              Show {rest}
            </Link>
          )}
        </p>
      )}
    </div>
  );
}

interface FindingListProps extends FindingRowsProps {
  title: string;
  hint?: string;
}

export const FindingList = ({ title, hint, ...rows }: FindingListProps) =>
  rows.findings.length > 0 && (
    <Section title={title} hint={hint}>
      <FindingRows {...rows} />
    </Section>
  );
