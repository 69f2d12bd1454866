import { clusterPage } from '@/app/_components/cluster-page';
import { EmptyState } from '@/app/_components/empty-state';
import { Facts } from '@/app/_components/facts';
import { Link } from '@/app/_components/link';
import { Notice } from '@/app/_components/notice';
import { Prose } from '@/app/_components/prose';
import { Section } from '@/app/_components/section';
import type { ClusterView } from '@/app/_data/cluster-view';
import { TABLE_PARAMETERS } from '@/app/_lib/table-state';
import { loadQuotaFacts } from '@/lib/queries/quota-facts';
import { loadWhatIf } from '@/lib/queries/quota-what-if';
import { changeQuery } from '@/app/_lib/search-params';
import { describeSharing } from '@/lib/analysis/quotas/entity-text';
import { describeLimit, formatLimit, quotaTypeOf } from '@/lib/analysis/quotas/limit-text';
import { parseProposal, PROPOSAL_FIELDS, type Proposal } from '@/lib/analysis/quotas/proposal';
import { CLIENT_SIDE_ADVICE } from '@/lib/analysis/quotas/throttle-advice';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';
import { EditPlan } from '../edit-plan';
import { Caveats, QuotaHeader, QuotasUnknown, showMistake, Warnings } from '../quota-frame';
import { ProposalForm } from './proposal-form';
import { ReplayCharts, ReplayTable } from './replay-results';

export const metadata = { title: 'What if' };

const PARAMETERS = [...PROPOSAL_FIELDS, ...TABLE_PARAMETERS];

export default clusterPage(
  async (view) => (
    <>
      <QuotaHeader
        view={view}
        path="/quotas/what-if"
        hint="Replay the usage in this range under a limit, before you set it."
      />
      <ProposalForm view={view} />
      {await answer(view)}
    </>
  ),
  PARAMETERS,
);

async function answer(view: ClusterView) {
  if (!PROPOSAL_FIELDS.some((field) => view.query[field])) {
    return (
      <EmptyState tone="info" title="Name a client id, a user, or both">
        <p>Leave the limit empty to replay the recommended one. Nothing is changed in Kafka.</p>
      </EmptyState>
    );
  }
  try {
    return await replay(view, parseProposal(view.query));
  } catch (error) {
    return showMistake(error);
  }
}

async function replay(view: ClusterView, proposal: Proposal) {
  const facts = await loadQuotaFacts(view);
  if (!facts) return <QuotasUnknown view={view} />;
  const whatIf = await loadWhatIf(view, facts, proposal);
  const { entity, key, summary, results, recommendation, limit, caveats } = whatIf;
  const quotaType = quotaTypeOf(key);
  const throttles = results.some(({ throttled }) => throttled);
  const isUnsure = results.length === 0 || results.some(({ wasThrottled }) => wasThrottled);
  return (
    <>
      <Warnings warnings={facts.warnings} />
      <Notice tone={throttles || limit?.plan.tooMuch ? 'warning' : isUnsure ? 'unknown' : 'good'}>
        <p role="status" className="text-sm font-semibold">
          <Prose>{summary}</Prose>
        </p>
        {recommendation && (
          <p>
            {recommendation.basis === 'trial' ? 'Worth a try:' : 'Recommended:'}{' '}
            <Link href={changeQuery(view.query, { limit: recommendation.value })}>
              {formatLimit(key, recommendation.value)}
            </Link>
            {results.length > 1 && ', to suit the one that needs most'}.{' '}
            <Prose>{recommendation.reason}</Prose>
          </p>
        )}
        <p className="text-muted">This is an estimate; see what it leaves out below.</p>
      </Notice>
      <ReplayCharts whatIf={whatIf} />
      {results.length > 0 && <ReplayTable view={view} whatIf={whatIf} />}
      {limit && (
        <Section title={say`To set it for ${named.entity(entity)}`}>
          <div className="card grid grid-cols-1 gap-x-8 gap-y-3 px-4 py-3 lg:grid-cols-2">
            <Facts
              facts={[
                [
                  'Its rule now',
                  limit.plan.before === null ? 'None' : formatLimit(key, limit.plan.before),
                ],
                ['New limit', describeLimit(key, limit.value, facts.liveBrokers)],
                ['Shared by', describeSharing(entity)],
                [
                  'Burst',
                  limit.burstAllowance &&
                    `${limit.burstAllowance} at once, from ${limit.window}. ${limit.burst ?? ''}`,
                ],
              ]}
            />
            {/* The summary has said it. */}
            <EditPlan plan={{ ...limit.plan, tooMuch: null }} />
          </div>
        </Section>
      )}
      <Caveats
        caveats={[...caveats, ...(throttles && quotaType ? CLIENT_SIDE_ADVICE[quotaType] : [])]}
      />
    </>
  );
}
