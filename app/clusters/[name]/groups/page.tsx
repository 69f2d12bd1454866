import { uniq } from 'es-toolkit';
import { redirect } from 'next/navigation';
import { clusterPage } from '@/app/_components/cluster-page';
import { EmptyState } from '@/app/_components/empty-state';
import { Link } from '@/app/_components/link';
import { NoneOfTheTeams } from '@/app/_components/none-of-the-teams';
import { Prose } from '@/app/_components/prose';
import { PageHeader } from '@/app/_components/section';
import type { ClusterView } from '@/app/_data/cluster-view';
import { loadGroupLagReport } from '@/lib/queries/group-lag';
import { named } from '@/lib/text/named';
import { capital, say } from '@/lib/text/words';
import { groupDetail } from './group-detail';
import { GroupTable } from './group-table';
import { CAUSES } from './lag-columns';
import { LagNotice, MeasuredAt, UnreadGroups } from './lag-notice';

export const metadata = { title: 'Consumer groups' };

async function allGroups(view: ClusterView) {
  const { reading, lags, groups } = await loadGroupLagReport(view);
  const listed = new Set(lags.map(({ groupId }) => groupId));
  const troubled = uniq(
    lags.flatMap(({ groupId, cause }) =>
      ['warning', 'critical'].includes(CAUSES[cause.kind].tone) ? groupId : [],
    ),
  );
  const unlisted = (groups ?? []).flatMap(({ groupId, unread }) =>
    unread || listed.has(groupId) ? [] : groupId,
  );
  return (
    <>
      <PageHeader
        title="Consumer groups"
        hint={
          <>
            {troubled.length > 0 && (
              <strong className="text-ink font-medium">
                <Prose>{say`${capital(named.groups(troubled, 3))} ${troubled.length === 1 ? 'needs' : 'need'} a look.`}</Prose>{' '}
              </strong>
            )}
            The furthest behind come first. <MeasuredAt reading={reading} />
          </>
        }
      />
      <LagNotice view={view} reading={reading} />
      <UnreadGroups groups={groups} />
      {lags.length > 0 && <GroupTable view={view} groups={lags} />}
      {lags.length === 0 && groups && (
        <EmptyState title="No group was seen reading at the end of this range">
          <p>
            {view.role === 'member' ? (
              <NoneOfTheTeams teams={view.teams} kind="group" />
            ) : (
              <>
                Kafka lists only the groups that Brakelight may describe.{' '}
                <Link href={view.links.setup()}>Setup</Link> says what can be read.
              </>
            )}
          </p>
        </EmptyState>
      )}
      {unlisted.length > 0 && (
        <p className="text-muted text-[13px] wrap-anywhere">
          <Prose>{say`No lag is on record for ${named.groups(unlisted, 20)}.`}</Prose>
        </p>
      )}
    </>
  );
}

const PARAMETERS = ['group', 'topic'];

export default clusterPage((view) => {
  const { group, topic } = view.query;
  if (group !== undefined) return groupDetail(view, group);
  if (topic) redirect(view.links.topic(topic));
  return allGroups(view);
}, PARAMETERS);
