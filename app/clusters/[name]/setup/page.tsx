import { Answer } from '@/app/_components/answer';
import { clusterPage } from '@/app/_components/cluster-page';
import { EmptyState } from '@/app/_components/empty-state';
import { Fold } from '@/app/_components/fold';
import { PageHeader, Section } from '@/app/_components/section';
import { Time } from '@/app/_components/time';
import { mappingsSummary } from '@/lib/model/setup-mappings';
import { CLIENTS_FEATURE } from '@/lib/model/setup-report';
import { isComplete, setupSteps, setupSummary } from '@/lib/model/setup-steps';
import { formatCount } from '@/lib/model/units';
import { loadSetup } from '@/lib/queries/cluster';
import { FeatureList } from './feature-list';
import { MappingList } from './mapping-list';
import { SourceList } from './source-list';
import { StepList } from './step-list';

export const metadata = { title: 'Setup' };

export default clusterPage(async (view) => {
  const report = await loadSetup(view);
  if (!report) {
    return (
      <>
        <PageHeader title="Setup" />
        <EmptyState title="Not checked yet">
          <p>
            The collector checks its sources on its first poll. To check them from a terminal, run{' '}
            <code>brakelight doctor</code> with the same flags.
          </p>
        </EmptyState>
      </>
    );
  }

  const { sources, features, mappings = [] } = report;
  const steps = setupSteps(report);
  const required = steps.filter((step) => step.required);
  const optional = steps.filter((step) => !step.required);
  const forClients = optional.filter(({ mends }) => mends.includes(CLIENTS_FEATURE));
  const extras = optional.filter((step) => !forClients.includes(step));
  const isWorking = isComplete(report);
  const read = sources.filter(({ reached }) => reached).length;
  const wanted = features.filter(({ status }) => status !== 'optional');
  const working = wanted.filter(({ status }) => status === 'works').length;
  // Without a step to take, the list that has the gap is all there is to say.
  const showsGaps = required.length === 0;
  const answer = isWorking
    ? `Yes. ${setupSummary(report)}`
    : `${read === 0 ? 'No' : 'Not fully'}. ${setupSummary(report)}`;
  return (
    <div className="space-y-3">
      <PageHeader title="Setup" />
      <Answer
        question="Is Brakelight working?"
        tone={isWorking ? 'good' : read === 0 ? 'critical' : 'warning'}
        answer={answer}
      >
        Checked at <Time at={report.at} />, whatever the time range. <code>brakelight doctor</code>{' '}
        makes the same checks.
      </Answer>
      {required.length > 0 && (
        <Section id="fix" title="What to do" hint="Brakelight changes nothing itself.">
          <StepList steps={required} />
        </Section>
      )}
      <div className="space-y-1.5">
        {forClients.length > 0 && (
          <Fold id="clients" title="Not seeing your clients?">
            <StepList steps={forClients} />
          </Fold>
        )}
        <Fold
          id="sources"
          title="Sources"
          gist={`${read} of ${sources.length} read`}
          open={showsGaps && read < sources.length}
        >
          <SourceList sources={sources} />
        </Fold>
        <Fold
          id="features"
          title="Features"
          gist={`${working} of ${wanted.length} working`}
          open={showsGaps && working < wanted.length}
        >
          <FeatureList features={features} />
        </Fold>
        {mappings.length > 0 && (
          <Fold id="mappings" title="Mappings" gist={mappingsSummary(mappings)}>
            <MappingList mappings={mappings} />
          </Fold>
        )}
        {extras.length > 0 && (
          <Fold
            id="extras"
            title="Extras"
            gist={`${formatCount(extras.length, 'step')}. Triage works without them.`}
          >
            <StepList steps={extras} />
          </Fold>
        )}
      </div>
    </div>
  );
});
