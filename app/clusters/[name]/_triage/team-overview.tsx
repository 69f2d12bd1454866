import type { ReactNode } from 'react';
import { NoneOfTheTeams } from '@/app/_components/none-of-the-teams';
import { Section } from '@/app/_components/section';
import { DataTable } from '@/app/_components/table/data-table';
import type { ClusterView } from '@/app/_data/cluster-view';
import { loadGroupLagReport } from '@/lib/queries/group-lag';
import { loadWholeClients } from '@/lib/queries/whole-clients';
import { wholeClientColumns } from '../clients/client-columns';
import { groupColumns } from '../groups/group-table';
import { LagNotice } from '../groups/lag-notice';

const ROWS = 5;

const None = ({ children }: { children: ReactNode }) => (
  <p className="card text-muted px-3 py-2 text-[13px]">{children}</p>
);

/** Under a team's verdict: its clients against their quotas, and its groups' lag. */
export async function TeamOverview({ view }: { view: ClusterView }) {
  const [clients, { reading, lags, groups }] = await Promise.all([
    loadWholeClients(view),
    loadGroupLagReport(view),
  ]);
  const table = { query: view.query, pageSize: ROWS };
  return (
    <>
      <Section title="The team’s clients against their quotas">
        {clients.length > 0 ? (
          <DataTable
            id="clients"
            noun="client"
            rows={clients}
            columns={wholeClientColumns(clients)}
            {...table}
          />
        ) : (
          <None>
            None was seen in this range. <NoneOfTheTeams teams={view.teams} kind="client" /> Kafka
            reports a client only while a quota applies to it, and by its user alone where that
            quota is a user’s.
          </None>
        )}
      </Section>
      <Section title="The lag of its groups">
        <LagNotice view={view} reading={reading} />
        {lags.length > 0 ? (
          <DataTable
            id="groups"
            noun="subscription"
            rows={lags}
            columns={groupColumns()}
            {...table}
          />
        ) : (
          groups && (
            <None>
              None of its groups was seen reading at the end of this range.{' '}
              <NoneOfTheTeams teams={view.teams} kind="group" />
            </None>
          )
        )}
      </Section>
    </>
  );
}
