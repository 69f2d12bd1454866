import { clusterPage } from '@/app/_components/cluster-page';
import { CommandBlock } from '@/app/_components/command-block';
import { DownloadLink } from '@/app/_components/download-link';
import { Notice } from '@/app/_components/notice';
import { Prose } from '@/app/_components/prose';
import { TextField } from '@/app/_components/query-form';
import { Section } from '@/app/_components/section';
import { DataTable } from '@/app/_components/table/data-table';
import { Tabs } from '@/app/_components/tabs';
import type { ClusterView } from '@/app/_data/cluster-view';
import { changeQuery } from '@/app/_lib/search-params';
import { TABLE_PARAMETERS, tableParams } from '@/app/_lib/table-state';
import { weekEndingAt } from '@/lib/analysis/capacity/calendar';
import { parseHeadroom, USUAL_HEADROOM_PERCENT } from '@/lib/analysis/quotas/plan/quota-plan';
import { InputError } from '@/lib/model/input-error';
import { QUOTA_TOOLS } from '@/lib/model/quota';
import { loadQuotaPlan } from '@/lib/queries/quota-plan';
import { refuseMembers } from '@/lib/queries/scope';
import { Caveats, QuotaForm, QuotaHeader, showMistake, Warnings } from '../quota-frame';
import { planColumns, TEAM_LIMIT_COLUMNS } from './plan-columns';

export const metadata = { title: 'Quota plan' };

const LONGEST_SHOWN = 100_000;
const TITLES = { shell: 'Shell', terraform: 'Terraform', strimzi: 'Strimzi' };

export default clusterPage(
  async (view) => {
    refuseMembers(view, 'The quota plan');
    return (
      <>
        <QuotaHeader
          view={view}
          path="/quotas/plan"
          hint="A limit on each broker for every client, from its peaks in this range."
        />
        {await plan(view).catch(showMistake)}
        <QuotaForm view={view} submit="Plan again">
          <TextField
            label="Headroom, in percent"
            name="headroom"
            defaultValue={view.query.headroom}
            placeholder={String(USUAL_HEADROOM_PERCENT)}
          />
        </QuotaForm>
      </>
    );
  },
  ['format', 'headroom', ...TABLE_PARAMETERS, ...Object.values(tableParams('teams'))],
);

async function plan(view: ClusterView) {
  const { query, links } = view;
  const asked = QUOTA_TOOLS.find((one) => one === query.format);
  if (query.format && !asked)
    throw new InputError('invalid-parameter', 'The format is shell, terraform or strimzi.');
  const range = query.from ? view.range : weekEndingAt(view.range.to);
  const request = { tool: asked, headroomPercent: parseHeadroom(query.headroom) };
  const { tool, summary, tooMuch, limits, teams, caveats, warnings, code } = await loadQuotaPlan(
    { ...view, range },
    request,
  );
  const throttles = limits.some(({ wouldBeThrottled }) => wouldBeThrottled);
  const tabs = QUOTA_TOOLS.map((format) => ({
    label: TITLES[format],
    href: changeQuery(query, { format }),
    current: format === tool,
  }));
  const file = links.api('/quotas/plan', { ...range, format: tool, headroom: query.headroom });
  return (
    <>
      <Warnings warnings={warnings} />
      <Notice tone={limits.length === 0 ? 'unknown' : throttles || tooMuch ? 'warning' : 'info'}>
        <p role="status" className="text-sm font-semibold">
          <Prose>{summary}</Prose>
        </p>
        {tooMuch && (
          <p>
            <Prose>{tooMuch}</Prose>
          </p>
        )}
      </Notice>
      {limits.length > 0 && (
        <>
          <DataTable
            noun="limit"
            rows={limits}
            columns={planColumns(links)}
            query={query}
            pageSize={10}
          />
          <Section
            title="As code"
            hint="Brakelight never applies it."
            actions={
              <>
                <Tabs tabs={tabs} />
                <DownloadLink href={file}>Download</DownloadLink>
              </>
            }
          >
            {code.length <= LONGEST_SHOWN ? (
              <CommandBlock text={code} />
            ) : (
              <p className="text-muted">The file is too long to show. Download it.</p>
            )}
          </Section>
          {view.teams.length > 0 && (
            <Section
              title="By team"
              hint="Kafka has no quota for a team: these add up its clients’ figures for one broker."
            >
              <DataTable
                id="teams"
                noun="team"
                countedAs="row"
                rows={teams}
                columns={TEAM_LIMIT_COLUMNS}
                query={query}
                pageSize={10}
              />
            </Section>
          )}
          <Caveats caveats={caveats} />
        </>
      )}
    </>
  );
}
