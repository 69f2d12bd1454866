import { clusterPage } from '@/app/_components/cluster-page';
import { EmptyState } from '@/app/_components/empty-state';
import { Notice } from '@/app/_components/notice';
import { PageHeader, Section } from '@/app/_components/section';
import { Time } from '@/app/_components/time';
import { CLIENTS_FEATURE } from '@/lib/model/setup-report';
import { isComplete, setupSteps, setupSummary } from '@/lib/model/setup-steps';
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

  const { mappings = [] } = report;
  const steps = setupSteps(report);
  const required = steps.filter((step) => step.required);
  const optional = steps.filter((step) => !step.required);
  const forClients = optional.filter(({ mends }) => mends.includes(CLIENTS_FEATURE));
  const extras = optional.filter((step) => !forClients.includes(step));
  const hint = (
    <>
      What the collector could read at <Time at={report.at} />, whatever the time range.{' '}
      <code>brakelight doctor</code> makes the same checks.
    </>
  );
  return (
    <>
      <PageHeader title="Setup" hint={hint} />
      <Notice tone={isComplete(report) ? 'good' : 'warning'} title={setupSummary(report)} />
      {required.length > 0 && (
        <Section id="fix" title="To fix" hint="Brakelight changes nothing itself.">
          <StepList steps={required} />
        </Section>
      )}
      {forClients.length > 0 && (
        <Section id="clients" title="Not seeing your clients?">
          <StepList steps={forClients} />
        </Section>
      )}
      <Section id="sources" title="Sources">
        <SourceList sources={report.sources} />
      </Section>
      {mappings.length > 0 && (
        <Section
          id="mappings"
          title="Mappings"
          hint="Which of your series holds which of Kafka’s figures, and how that is known."
        >
          <MappingList mappings={mappings} />
        </Section>
      )}
      <Section id="features" title="Features">
        <FeatureList features={report.features} />
      </Section>
      {extras.length > 0 && (
        <Section id="extras" title="Extras" hint="Triage works without these.">
          <StepList steps={extras} />
        </Section>
      )}
    </>
  );
});
