import Form from 'next/form';
import type { ReactNode } from 'react';
import { EmptyState } from '@/app/_components/empty-state';
import { Link } from '@/app/_components/link';
import { Notice } from '@/app/_components/notice';
import { PageHeader } from '@/app/_components/section';
import type { ClusterView } from '@/app/_data/cluster-view';
import { whyQuotasAreUnknown } from '@/app/_data/quota-facts';

const TABS = {
  '/quotas': 'All quotas',
  '/quotas/resolve': 'Which applies?',
  '/quotas/what-if': 'What if',
};

export function QuotaHeader({
  view,
  path,
  hint,
}: {
  view: ClusterView;
  path: keyof typeof TABS;
  hint: string;
}) {
  const tabs = Object.entries(TABS).map(([to, label]) => (
    <Link
      key={to}
      href={view.links.page(to)}
      aria-current={to === path ? 'page' : undefined}
      className={to === path ? 'button button-primary' : 'button'}
    >
      {label}
    </Link>
  ));
  return <PageHeader title="Quotas" hint={hint} actions={tabs} />;
}

export const QuotasUnknown = ({ view }: { view: ClusterView }) => (
  <EmptyState title="Cannot tell which quotas are set">
    <p>{whyQuotasAreUnknown(view.cluster)}</p>
    <Link href={view.links.setup()}>See Setup</Link>
  </EmptyState>
);

export const Warnings = ({ warnings }: { warnings: string[] }) =>
  warnings.map((warning) => (
    <Notice key={warning} tone="warning">
      {warning}
    </Notice>
  ));

/** Puts its fields in the URL, beside the range. */
export function QuotaForm({
  view: { query },
  submit,
  children,
}: {
  view: ClusterView;
  submit: string;
  children: ReactNode;
}) {
  return (
    // The key refills the fields when a link, rather than the form, changes the URL.
    <Form
      key={JSON.stringify(query)}
      action=""
      className="card flex flex-wrap items-start gap-x-4 gap-y-3 px-4 py-3"
    >
      {(['from', 'to'] as const).map(
        (name) => query[name] && <input key={name} type="hidden" name={name} value={query[name]} />,
      )}
      {children}
      <button className="button button-primary sm:mt-5">{submit}</button>
    </Form>
  );
}

export function TextField({
  label,
  name,
  value,
  placeholder,
}: {
  label: string;
  name: string;
  value?: string;
  placeholder?: string;
}) {
  return (
    <label className="flex w-full flex-col gap-1 sm:w-40">
      <span className="eyebrow">{label}</span>
      <input
        className="field"
        name={name}
        defaultValue={value}
        placeholder={placeholder}
        autoCapitalize="none"
        autoComplete="off"
        spellCheck={false}
      />
    </label>
  );
}

export function Facts({ facts }: { facts: [label: string, value: ReactNode][] }) {
  return (
    <dl className="divide-y text-[13px] leading-5">
      {facts.map(
        ([label, value]) =>
          value && (
            <div key={label} className="grid grid-cols-[6.5rem_1fr] gap-x-3 py-1.5">
              <dt className="text-muted">{label}</dt>
              <dd className="min-w-0 wrap-anywhere">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
