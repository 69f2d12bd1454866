import type { ReactNode } from 'react';
import { EmptyState } from '@/app/_components/empty-state';
import { Link } from '@/app/_components/link';
import { Notice } from '@/app/_components/notice';
import { Prose } from '@/app/_components/prose';
import { QueryForm } from '@/app/_components/query-form';
import { PageHeader, Section } from '@/app/_components/section';
import { NotForMembers } from '@/app/_components/shell/role-scope';
import { Tabs } from '@/app/_components/tabs';
import type { ClusterView } from '@/app/_data/cluster-view';
import { quotaTabs, type QuotaPath } from '@/app/_lib/quota-tabs';
import { InputError } from '@/lib/model/input-error';
import { whyQuotasAreUnknown } from '@/lib/queries/quota-facts';

export function QuotaHeader({
  view,
  path,
  hint,
}: {
  view: ClusterView;
  path: QuotaPath;
  hint: string;
}) {
  const tabs = quotaTabs(view.role).map(({ path: to, label }) => ({
    label,
    href: view.links.page(to),
    current: to === path,
  }));
  return <PageHeader title="Quotas" hint={hint} actions={<Tabs tabs={tabs} />} />;
}

export const QuotasUnknown = ({ view }: { view: ClusterView }) => (
  <EmptyState title="Cannot tell which quotas are set">
    <p>{whyQuotasAreUnknown(view.cluster, view.lacksAdmin)}</p>
    <NotForMembers>
      <Link href={view.links.setup()}>See Setup</Link>
    </NotForMembers>
  </EmptyState>
);

export const Warnings = ({ warnings }: { warnings: string[] }) =>
  warnings.map((warning) => (
    <Notice key={warning} tone="warning">
      {warning}
    </Notice>
  ));

export const QuotaForm = ({
  view,
  submit,
  children,
}: {
  view: ClusterView;
  submit: string;
  children: ReactNode;
}) => (
  <QueryForm
    query={view.query}
    keep={['from', 'to', 'at', 'format']}
    className="card flex flex-wrap items-start gap-x-4 gap-y-3 px-4 py-3"
  >
    {children}
    <button className="button button-primary sm:mt-5">{submit}</button>
  </QueryForm>
);

/** Shown beside the form, which keeps what was typed. */
export function showMistake(error: unknown) {
  if (!(error instanceof InputError)) throw error;
  return (
    <Notice tone="warning">
      <span role="alert">{error.message}</span>
    </Notice>
  );
}

export const Caveats = ({ caveats }: { caveats: string[] }) =>
  caveats.length > 0 && (
    <Section title="Before you rely on it">
      <ul className="card marker:text-muted list-disc space-y-1.5 py-3 pr-4 pl-8 text-[13px] leading-5">
        {caveats.map((text) => (
          <li key={text}>
            <Prose>{text}</Prose>
          </li>
        ))}
      </ul>
    </Section>
  );
