import { clusterPage } from '@/app/_components/cluster-page';
import { CommandBlock } from '@/app/_components/command-block';
import { EmptyState } from '@/app/_components/empty-state';
import { Link } from '@/app/_components/link';
import { Notice } from '@/app/_components/notice';
import { Prose } from '@/app/_components/prose';
import { PageHeader, Section } from '@/app/_components/section';
import { DataTable } from '@/app/_components/table/data-table';
import { TABLE_PARAMETERS, tableParams } from '@/app/_lib/table-state';
import { loadTeamUsage, loadUnowned } from '@/lib/queries/team-usage';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';
import { teamColumns, UNOWNED_COLUMNS } from './team-columns';

export const metadata = { title: 'Teams' };

const EXAMPLE = `teams:
  - name: payments
    clients: ["pay-*"]
    topics: ["payments.*"]`;

export default clusterPage(
  async (view) => {
    const isMember = view.role === 'member';
    const [{ rows, unmeasuredBrokers, hasGaps }, unowned] = await Promise.all([
      loadTeamUsage(view),
      isMember ? [] : loadUnowned(view),
    ]);
    const plan = (
      <Link href={view.links.page('/quotas/plan')} className="button">
        Plan their quotas
      </Link>
    );
    return (
      <>
        <PageHeader
          title="Teams"
          hint="What each team used in this range, and for how long any of its clients was throttled."
          actions={!isMember && plan}
        />
        {unmeasuredBrokers.length > 0 && (
          <Notice tone="unknown">
            <Prose>{say`The traffic of ${named.brokers(unmeasuredBrokers)} was not measured in this range, so no total can be given.`}</Prose>
          </Notice>
        )}
        {unmeasuredBrokers.length === 0 && hasGaps && (
          <Notice tone="unknown">
            For part of this range, the clients of some brokers could not be seen. The real figures
            may be higher.
          </Notice>
        )}
        {view.teams.length === 0 ? (
          <EmptyState tone="info" title="No team is configured">
            <p>Name the teams and what they own in the config file, and restart.</p>
            <CommandBlock text={EXAMPLE} />
          </EmptyState>
        ) : (
          <div className="space-y-2">
            <DataTable
              noun="team"
              countedAs="row"
              rows={rows}
              columns={teamColumns(view.links)}
              query={view.query}
              csv={view.csvOf('/teams')}
            />
            <p className="text-muted text-xs leading-5">
              A dash means not measured. Kafka measures clients only while some quota of the kind is
              set, and under a user quota it does not tell their ids.
            </p>
          </div>
        )}
        {!isMember && (
          <Section title="What nobody owns" hint="No team’s pattern matches these names.">
            {unowned.length > 0 ? (
              <DataTable
                id="unowned"
                noun="name"
                rows={unowned}
                columns={UNOWNED_COLUMNS}
                query={view.query}
                pageSize={15}
                csv={view.csvOf('/teams/unowned')}
              />
            ) : (
              <p className="text-muted">No such client, topic or group was seen in this range.</p>
            )}
          </Section>
        )}
      </>
    );
  },
  [...TABLE_PARAMETERS, ...Object.values(tableParams('unowned'))],
);
