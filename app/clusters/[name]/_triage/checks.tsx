import { compact } from 'es-toolkit';
import { Badge, ToneIcon } from '@/app/_components/badge';
import { Fold } from '@/app/_components/fold';
import { Link } from '@/app/_components/link';
import { Prose } from '@/app/_components/prose';
import { NotForMembers } from '@/app/_components/shell/role-scope';
import type { ClusterLinks } from '@/app/_lib/links';
import type { MeasuredCheck } from '@/lib/answer/margins';
import type { BlindSpot, FindingKind } from '@/lib/model/finding';
import { formatCount, formatNumber } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { plainText } from '@/lib/text/plain-text';
import { capital, say } from '@/lib/text/words';

const ROW = 'flex break-inside-avoid gap-2.5 py-0.5 text-[13px] leading-5 wrap-anywhere';

/** Whose numbers stand in the folded line. */
const VITAL: FindingKind[] = [
  'handler-saturated',
  'gc-pressure',
  'slow-replication',
  'disk-filling',
];

function gistOf(passed: MeasuredCheck[]): string {
  if (passed.length === 0) return 'No check could be passed in this range';
  const numbers = VITAL.flatMap((vital) => {
    const { reading, brokers } = passed.find(({ kind }) => kind === vital) ?? {};
    return reading
      ? plainText(say`${reading}${brokers ? say` on ${named.brokers(brokers)}` : ''}`)
      : [];
  });
  return [formatCount(passed.length, 'check'), ...numbers].join(' · ');
}

export function PassedChecks({ passed }: { passed: MeasuredCheck[] }) {
  return (
    <Fold id="checked" title="Checked and fine" gist={gistOf(passed)}>
      <ul className="gap-x-8 lg:columns-2">
        {passed.map(({ summary, reading, limit }, index) => (
          <li key={index} className={ROW}>
            <ToneIcon tone="good" className="mt-0.5 size-4" />
            <p>
              <Prose>{summary}</Prose>{' '}
              {(reading ?? limit) && (
                <span className="text-muted">
                  <Prose>{capital(`${compact([reading, limit]).join('; ')}.`)}</Prose>
                </span>
              )}
            </p>
          </li>
        ))}
      </ul>
    </Fold>
  );
}

interface BlindSpotsProps {
  blindSpots: BlindSpot[];
  links: ClusterLinks;
  open?: boolean;
}

export function BlindSpots({ blindSpots, links, open }: BlindSpotsProps) {
  const needed = blindSpots.filter(({ essential }) => essential).length;
  const gist = `${formatCount(blindSpots.length, 'blind spot')}${needed > 0 ? `, ${formatNumber(needed)} needed for a verdict` : ''}`;
  return (
    <Fold id="blind-spots" title="Could not be checked" gist={gist} open={open}>
      <ul>
        {blindSpots
          .toSorted((a, b) => Number(b.essential) - Number(a.essential))
          .map(({ summary, essential }, index) => (
            <li key={index} className={ROW}>
              <ToneIcon tone="unknown" className="mt-0.5 size-4" />
              <p>
                <Prose>{summary}</Prose> {essential && <Badge>Needed for a verdict</Badge>}
              </p>
            </li>
          ))}
      </ul>
      <NotForMembers>
        <Link href={links.setup()} className="link text-[13px]">
          How to close the gaps
        </Link>
      </NotForMembers>
    </Fold>
  );
}
