import { Badge, ToneIcon } from '@/app/_components/badge';
import { Link } from '@/app/_components/link';
import { Prose } from '@/app/_components/prose';
import { Section } from '@/app/_components/section';
import { NotForMembers } from '@/app/_components/shell/role-scope';
import type { ClusterLinks } from '@/app/_lib/links';
import type { BlindSpot } from '@/lib/model/finding';
import type { PassedCheck } from '@/lib/model/triage';

const ROW = 'flex gap-2.5 px-3 py-1 text-[13px] leading-5 wrap-anywhere';

export function PassedChecks({ passed }: { passed: PassedCheck[] }) {
  return (
    <Section title="Checked and fine">
      <ul className="card py-2">
        {passed.map(({ summary }, index) => (
          <li key={index} className={ROW}>
            <ToneIcon tone="good" className="mt-0.5 size-4" />
            <p>
              <Prose>{summary}</Prose>
            </p>
          </li>
        ))}
        {passed.length === 0 && (
          <li className={`${ROW} text-muted`}>No check could be passed in this range.</li>
        )}
      </ul>
    </Section>
  );
}

export function BlindSpots({
  blindSpots,
  links,
}: {
  blindSpots: BlindSpot[];
  links: ClusterLinks;
}) {
  return (
    <Section
      title="Could not be checked"
      actions={
        <NotForMembers>
          <Link href={links.setup()} className="link text-[13px]">
            How to close the gaps
          </Link>
        </NotForMembers>
      }
    >
      <ul className="card py-2">
        {blindSpots.map(({ summary, essential }, index) => (
          <li key={index} className={ROW}>
            <ToneIcon tone="unknown" className="mt-0.5 size-4" />
            <p>
              <Prose>{summary}</Prose> {essential && <Badge>Needed for a verdict</Badge>}
            </p>
          </li>
        ))}
      </ul>
    </Section>
  );
}
