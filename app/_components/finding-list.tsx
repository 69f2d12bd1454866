import type { ClusterView } from '@/app/_data/cluster-view';
import { changeQuery } from '@/app/_lib/search-params';
import type { ReportedFinding } from '@/lib/model/triage';
import { formatCount } from '@/lib/model/units';
import { FindingCard } from './finding-card';
import { Link } from './link';
import { Section } from './section';

const SHOWN_AT_FIRST = 6;
const MOST_SHOWN = 200;

interface FindingListProps {
  view: Pick<ClusterView, 'links' | 'query'>;
  title: string;
  hint?: string;
  findings: ReportedFinding[];
  /** How many show their evidence without a click. */
  unfolded?: number;
}

export function FindingList({
  view: { links, query },
  title,
  hint,
  findings,
  unfolded = 0,
}: FindingListProps) {
  if (findings.length === 0) return null;
  const shown = findings.slice(0, query.findings ? MOST_SHOWN : SHOWN_AT_FIRST);
  const rest = formatCount(findings.length - shown.length, 'more finding');
  return (
    <Section title={title} hint={hint}>
      {shown.map((finding, index) => (
        <FindingCard key={finding.key} finding={finding} links={links} folded={index >= unfolded} />
      ))}
      {shown.length < findings.length &&
        (query.findings ? (
          <p className="text-muted">And {rest}. Choose a shorter range to see them.</p>
        ) : (
          <Link href={changeQuery(query, { findings: 'all' })} scroll={false} className="button">
            Show {rest}
          </Link>
        ))}
    </Section>
  );
}
