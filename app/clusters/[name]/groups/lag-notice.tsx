import { Link } from '@/app/_components/link';
import { Notice } from '@/app/_components/notice';
import { Prose } from '@/app/_components/prose';
import { Time } from '@/app/_components/time';
import type { ClusterView } from '@/app/_data/cluster-view';
import { whyAdminIsMissing } from '@/app/_data/metrics-alone';
import { groupBy } from '@/lib/analysis/group-by';
import type { GroupMembership } from '@/lib/model/admin-snapshot';
import { formatDuration } from '@/lib/model/units';
import type { LagReading } from '@/lib/queries/group-lag';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';

export const MeasuredAt = ({ reading }: { reading: LagReading }) =>
  'readAt' in reading && (
    <>
      Last read at <Time at={reading.readAt} />.
    </>
  );

/** Says why lag is missing, out of date or incomplete. Nothing where it is none of these. */
export function LagNotice({ view, reading }: { view: ClusterView; reading: LagReading }) {
  const { links, range, now } = view;
  const setup = view.role !== 'member' && (
    <>
      <Link href={links.setup()}>Setup</Link> says what can be read.
    </>
  );
  if (!('readAt' in reading)) {
    if (reading.status === 'expired' && !view.lacksAdmin) {
      return (
        <Notice tone="unknown" title="Lag is no longer known for this time.">
          Its detail is kept for as long as single polls are, which <code>retention.polls</code>{' '}
          sets.
        </Notice>
      );
    }
    return !view.lacksAdmin ? (
      <Notice tone="unknown" title="No offsets were read in this range, so lag is not known.">
        They need Describe on the groups and their topics. {setup}
      </Notice>
    ) : (
      <Notice tone="unknown" title="Groups and their lag are not known for this time.">
        {whyAdminIsMissing(view)}
      </Notice>
    );
  }
  if (reading.status !== 'fresh') {
    const age = formatDuration(Math.min(range.to, now) - reading.readAt);
    return (
      <Notice tone="warning" title={`Offsets were last read ${age} before the end of this range.`}>
        {reading.status === 'old' ? 'The figures are from' : 'Lag and members are not known since'}{' '}
        <Time at={reading.readAt} />. {setup}
      </Notice>
    );
  }
  if (reading.coordinators === 'all') return null;
  return reading.coordinators === 'some' ? (
    <Notice tone="warning" title="A group coordinator did not answer.">
      The lag and members of its groups are not known, and groups may be missing here. {setup}
    </Notice>
  ) : (
    <Notice tone="unknown" title="The groups’ members are not known for this time.">
      Groups without lag are missing here, and a cause that depends on members cannot be told.
    </Notice>
  );
}

/** Kafka lists these groups, but their members and lag could not be read. */
export function UnreadGroups({ groups }: { groups: GroupMembership[] | null }) {
  const unread = (groups ?? []).filter((group) => group.unread);
  return [...groupBy(unread, (group) => group.unread)].map(([why, alike]) => (
    <Notice key={why} tone="unknown" title="Not read.">
      <Prose>{say`The lag and members of ${named.groups(
        alike.map(({ groupId }) => groupId),
        20,
      )} are not known. ${why ?? ''}`}</Prose>
    </Notice>
  ));
}
