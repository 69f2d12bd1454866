import type { ClusterLinks } from '@/app/_lib/links';
import type { Evidence } from '@/lib/model/finding';
import { Link } from './link';
import { Name } from './names';
import { Prose } from './prose';
import { SourceNote } from './source-note';

/** The rules list partitions under this label, as in `orders-0, orders-3 and 12 more`. */
const PARTITIONS_LABEL = 'Which';

const Partitions = ({ list, links }: { list: string; links: ClusterLinks }) =>
  list.split(/([\w.-]+-\d+)/).map((part, index) => {
    const [, topic, partition] = /^(.+)-(\d+)$/.exec(part) ?? [];
    if (!topic) return part;
    return (
      <Link key={index} href={links.isr({ topic, partition })} className="link-quiet">
        <Name>{part}</Name>
      </Link>
    );
  });

export function EvidenceList({ evidence, links }: { evidence: Evidence[]; links?: ClusterLinks }) {
  return (
    <dl className="divide-y text-[13px]">
      {evidence.map(({ label, observed, threshold, source }, index) => (
        <div key={index} className="grid grid-cols-[2fr_3fr_1.5rem] gap-x-3 py-1">
          <dt className="text-muted py-0.5 wrap-anywhere">
            <Prose links={links}>{label}</Prose>
          </dt>
          <dd className="py-0.5 wrap-anywhere">
            <span className="mr-2 font-medium">
              {label === PARTITIONS_LABEL && links ? (
                <Partitions list={observed} links={links} />
              ) : (
                <Prose links={links}>{observed}</Prose>
              )}
            </span>{' '}
            {threshold && (
              <span className="text-muted inline-block text-xs">Threshold: {threshold}</span>
            )}
          </dd>
          {source && (
            <dd>
              <SourceNote source={source} />
            </dd>
          )}
        </div>
      ))}
    </dl>
  );
}
