import { clusterPage } from '@/app/_components/cluster-page';
import { EmptyState } from '@/app/_components/empty-state';
import { Facts } from '@/app/_components/facts';
import { Link } from '@/app/_components/link';
import { Notice } from '@/app/_components/notice';
import { Prose } from '@/app/_components/prose';
import { TextField } from '@/app/_components/query-form';
import type { ClusterView } from '@/app/_data/cluster-view';
import { weekEndingAt } from '@/lib/analysis/capacity/calendar';
import { describeTraffic } from '@/lib/analysis/capacity/fit/fit-text';
import type { Words } from '@/lib/model/words';
import { FIT_FIELDS, loadFit } from '@/lib/queries/quota-fit';
import { refuseMembers } from '@/lib/queries/scope';
import { say, time } from '@/lib/text/words';
import { Caveats, QuotaForm, QuotaHeader, showMistake } from '../quota-frame';

export const metadata = { title: 'Does it fit?' };

export default clusterPage(async (view) => {
  refuseMembers(view, 'The cluster’s capacity');
  const { bytesIn, bytesOut } = view.query;
  return (
    <>
      <QuotaHeader
        view={view}
        path="/quotas/fit"
        hint="Does a new tenant fit, at the peak of this range and with a broker down?"
      />
      <QuotaForm view={view} submit="Check">
        <TextField
          label="It writes, a second"
          name="bytesIn"
          defaultValue={bytesIn}
          placeholder="5 MiB"
        />
        <TextField
          label="It reads, a second"
          name="bytesOut"
          defaultValue={bytesOut}
          placeholder="15 MiB"
        />
      </QuotaForm>
      {bytesIn || bytesOut ? (
        await answer(view).catch(showMistake)
      ) : (
        <EmptyState tone="info" title="Give the tenant’s traffic at its busiest">
          <p>Count it over all brokers, and what it reads over all of its consumer groups.</p>
        </EmptyState>
      )}
    </>
  );
}, FIT_FIELDS);

const verdict = ({ fits, summary }: { fits: boolean | null; summary: Words }) => (
  <Prose>{say`${fits === null ? 'Cannot tell' : fits ? 'Fits' : 'Does not fit'}. ${summary}`}</Prose>
);

async function answer(view: ClusterView) {
  const range = view.query.from ? view.range : weekEndingAt(view.range.to);
  const { fits, summary, peak, atPeak, brokerDown, caveats } = await loadFit(
    { ...view, range },
    view.query,
  );
  return (
    <>
      <Notice tone={fits === null ? 'unknown' : fits ? 'good' : 'warning'}>
        <p role="status" className="text-sm font-semibold">
          <Prose>{summary}</Prose>
        </p>
        <p className="text-muted">
          This is an estimate, by the limits of the{' '}
          <Link href={view.links.capacity()}>capacity review</Link>.
        </p>
      </Notice>
      {peak && (
        <div className="card px-4 py-3">
          <Facts
            facts={[
              [
                'The peak',
                <Prose key="peak">{say`${describeTraffic(peak)}, at ${time(peak.range.from)}`}</Prose>,
              ],
              ['All brokers up', verdict(atPeak)],
              ['One down', verdict(brokerDown)],
            ]}
          />
        </div>
      )}
      <Caveats caveats={caveats} />
    </>
  );
}
