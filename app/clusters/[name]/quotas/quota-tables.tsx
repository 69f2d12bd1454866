import type { ReactNode } from 'react';
import { Badge } from '@/app/_components/badge';
import { CommandBlock } from '@/app/_components/command-block';
import { Meter } from '@/app/_components/figures';
import { Link } from '@/app/_components/link';
import { BrokerLink, ClientLink, Name, NameLink } from '@/app/_components/names';
import { Prose } from '@/app/_components/prose';
import { ForMembers, NotForMembers } from '@/app/_components/shell/role-scope';
import { DataTable, type Column } from '@/app/_components/table/data-table';
import type { ClusterView } from '@/app/_data/cluster-view';
import type { ClusterLinks } from '@/app/_lib/links';
import type { QuotaFacts } from '@/lib/queries/quota-facts';
import { formatBurstAllowance } from '@/lib/analysis/quotas/burst';
import { describeSharing } from '@/lib/analysis/quotas/entity-text';
import { ALL_QUOTA_KEYS, formatLimit } from '@/lib/analysis/quotas/limit-text';
import type { UndoableChange } from '@/lib/analysis/quotas/quota-edit';
import type { QuotaOverview } from '@/lib/analysis/quotas/quota-overview';
import { namesAnyone, type QuotaChange, type QuotaEntity } from '@/lib/model/quota';
import { formatShare } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { plainText } from '@/lib/text/plain-text';
import { joined, say } from '@/lib/text/words';
import { keyTitle, whatIfLink } from './quota-words';

const NAMED_USERS = 3;
const FOLDED_USERS = 50;
const NEARLY_FULL = 0.8;

const Hint = ({ children }: { children: ReactNode }) => (
  <span className="text-muted block text-xs">{children}</span>
);

/** A default covers every team, so its what-if is closed to members. */
function WhatIfLink({ entity, ...props }: { entity: QuotaEntity; href: string; children: string }) {
  const link = <Link {...props} />;
  return namesAnyone(entity) ? link : <NotForMembers>{link}</NotForMembers>;
}

function Users({ links, row }: { links: ClusterLinks; row: QuotaOverview }) {
  const { users, value, shadowedBy, entity } = row;
  const list = (from: number, to: number) =>
    users.slice(from, to).map(({ label, series, peakUsage, throttledSeconds }) => (
      <li key={plainText(label)}>
        {series ? <ClientLink identity={series} /> : <Name>{plainText(label)}</Name>}
        {series?.user && series.clientId && (
          <>
            {' '}
            of <NameLink kind="user" name={series.user} />
          </>
        )}{' '}
        {users.length > 1 && (
          <span className="text-muted text-xs">{formatShare(peakUsage / value)}</span>
        )}{' '}
        {throttledSeconds ? <Badge tone="warning">Throttled</Badge> : null}
      </li>
    ));
  return (
    <div className="min-w-52">
      {shadowedBy && (
        <p>
          <Badge tone="warning">Never applies</Badge> The rule for{' '}
          <Prose>{named.entity(shadowedBy.entity)}</Prose> overrides it.
        </p>
      )}
      {users.length === 0 && !shadowedBy && (
        <span className="text-muted">
          No one<ForMembers> of the team</ForMembers> was seen in this range
        </span>
      )}
      <ul>{list(0, NAMED_USERS)}</ul>
      {users.length > NAMED_USERS && (
        <details>
          <summary className="text-muted w-fit text-xs">{users.length - NAMED_USERS} more</summary>
          <ul>{list(NAMED_USERS, FOLDED_USERS)}</ul>
          {users.length > FOLDED_USERS && (
            <WhatIfLink entity={entity} href={whatIfLink(links, entity, row.key, value)}>
              See them all
            </WhatIfLink>
          )}
        </details>
      )}
      <Hint>{describeSharing(entity)}</Hint>
    </div>
  );
}

export const quotaColumns = (links: ClusterLinks, facts: QuotaFacts): Column<QuotaOverview>[] => [
  {
    key: 'rule',
    label: 'Rule for',
    text: ({ entity }) => named.entity(entity),
    source: 'DescribeClientQuotas',
    cell: ({ entity, key, rank }) => (
      <>
        <span className="font-medium">
          <Prose>{named.entity(entity)}</Prose>
        </span>
        <Hint>
          {keyTitle(key)}
          {rank && ` · level\u00a0${rank}`}
        </Hint>
      </>
    ),
  },
  { key: 'key', value: ({ key }) => key, text: ({ key }) => keyTitle(key) },
  {
    key: 'value',
    label: 'Limit per broker',
    value: ({ value }) => value,
    format: String,
    cell: ({ key, value, ceiling }) => (
      <span className="whitespace-nowrap">
        {formatLimit(key, value)}
        {ceiling !== null && <Hint>{formatLimit(key, ceiling)} in the cluster</Hint>}
      </span>
    ),
  },
  {
    key: 'peakShare',
    label: 'Peak use',
    answers: true,
    value: ({ peakShare }) => peakShare,
    format: formatShare,
    source:
      'kafka.server:type=Produce, Fetch, Request or ControllerMutation, and socket-server-metrics for addresses',
    cell: ({ peakShare, users: [busiest] }) =>
      peakShare !== null && busiest ? (
        <span className="whitespace-nowrap">
          <Meter share={peakShare} alarming={peakShare >= NEARLY_FULL} /> {formatShare(peakShare)}
          <Hint>
            on <BrokerLink id={busiest.brokerId} />
          </Hint>
        </span>
      ) : (
        <span className="text-muted">Not measured</span>
      ),
  },
  {
    key: 'who',
    label: 'Who falls under it',
    text: ({ users, shadowedBy }) =>
      joined(
        [
          ...(shadowedBy ? ['Never applies'] : []),
          ...users.map(({ label, throttledSeconds }) =>
            throttledSeconds ? say`${label} (throttled)` : label,
          ),
        ],
        ', ',
      ),
    cell: (row) => <Users links={links} row={row} />,
  },
  {
    key: 'burst',
    label: 'Burst allowance',
    value: ({ key, value }) => formatBurstAllowance(key, value, facts.windowOf(key)),
    sortKey: ({ key, value }) => formatBurstAllowance(key, value, facts.windowOf(key)) && value,
    format: String,
    cell: ({ key, value }) => (
      <span className="whitespace-nowrap">
        {formatBurstAllowance(key, value, facts.windowOf(key)) ?? 'None'}
      </span>
    ),
  },
  {
    key: 'whatIf',
    label: 'Change it',
    cell: ({ entity, key }) =>
      ALL_QUOTA_KEYS.includes(key) && (
        <WhatIfLink entity={entity} href={whatIfLink(links, entity, key)}>
          What if
        </WhatIfLink>
      ),
  },
];

export function QuotaTable({
  view,
  facts,
  rows,
}: {
  view: ClusterView;
  facts: QuotaFacts;
  rows: QuotaOverview[];
}) {
  return (
    <DataTable
      noun="quota"
      rows={rows}
      query={view.query}
      csv={view.csvOf('/quotas')}
      columns={quotaColumns(view.links, facts)}
    />
  );
}

function describeChange({ key, before, after, initial }: QuotaChange): string {
  const [from, to] = [before, after].map((value) => value !== null && formatLimit(key, value));
  if (!to) return `Removed; it was ${from}`;
  if (initial) return `Already ${to} when first read`;
  return from ? `${from} → ${to}` : `Set to ${to}`;
}

function Undo({ undo, undoWarning, undoNotes }: UndoableChange) {
  if (!undo) return <Hint>{undoNotes.join(' ')}</Hint>;
  return (
    <details className="max-w-xl space-y-1.5">
      <summary className="text-accent w-fit">Undo</summary>
      {undoWarning && <p>{undoWarning}</p>}
      {undoNotes.length > 0 && <p>{undoNotes.join(' ')}</p>}
      <CommandBlock text={undo} />
    </details>
  );
}

export const CHANGE_COLUMNS: Column<UndoableChange>[] = [
  { key: 'at', label: 'Seen at', value: ({ at }) => new Date(at) },
  {
    key: 'rule',
    label: 'Rule for',
    text: ({ entity }) => named.entity(entity),
  },
  {
    key: 'key',
    label: 'Quota',
    value: ({ key }) => key,
    text: ({ key }) => keyTitle(key),
    sortKey: ({ key }) => keyTitle(key),
  },
  {
    key: 'change',
    label: 'Change',
    answers: true,
    text: describeChange,
    source: 'DescribeClientQuotas, compared from poll to poll',
  },
  {
    key: 'undo',
    label: 'Take it back',
    value: ({ undo }) => undo,
    text: () => 'Undo',
    cell: (change) => <Undo {...change} />,
  },
];

export function ChangeTable({ view, changes }: { view: ClusterView; changes: UndoableChange[] }) {
  return (
    <DataTable
      id="history"
      noun="change"
      rows={changes}
      query={view.query}
      pageSize={15}
      csv={view.csvOf('/quotas/changes')}
      columns={CHANGE_COLUMNS}
    />
  );
}
