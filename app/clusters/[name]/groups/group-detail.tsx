import { ChartGrid } from '@/app/_components/chart/chart-grid';
import { groupChart } from '@/app/_components/chart/signal-charts';
import { Owner } from '@/app/_components/owner';
import { EmptyState } from '@/app/_components/empty-state';
import { Link } from '@/app/_components/link';
import { BrokerLink, ClientLink, Name, NameLink, PartitionLink } from '@/app/_components/names';
import { NotSeen } from '@/app/_components/not-seen';
import { Notice } from '@/app/_components/notice';
import { Prose } from '@/app/_components/prose';
import { PageHeader, Section } from '@/app/_components/section';
import { DataTable, type Column } from '@/app/_components/table/data-table';
import { Time } from '@/app/_components/time';
import { describeLeader } from '@/app/_lib/describe-leader';
import type { ClusterView } from '@/app/_data/cluster-view';
import { absoluteParams } from '@/app/_lib/range-input';
import { changeQuery } from '@/app/_lib/search-params';
import { isWithheld } from '@/lib/model/withheld';
import { loadGroupLagReport, loadGroupLagSeries, loadGroupLastSeen } from '@/lib/queries/group-lag';
import { checkName } from '@/lib/queries/names';
import { byLag, type GroupOnTopic, type PartitionLag } from '@/lib/analysis/topics/lag';
import { formatCount, formatDuration, formatNumber } from '@/lib/model/units';
import { TOPIC_SOURCES as SOURCES } from '../topics/topic-sources';
import { CAUSE_COLUMN, CAUSES, LAG_COLUMNS, RETENTION_COLUMNS } from './lag-columns';
import { LagNotice, UnreadGroups } from './lag-notice';
import { retentionNote } from './retention-note';

const TOPICS_IN_FULL = 5;
const PROTOCOLS = {
  classic: 'Classic protocol',
  consumer: 'KIP-848 protocol',
  streams: 'Kafka Streams protocol',
  share: 'Share group',
  other: 'Unknown protocol',
};

const partitionColumns = (topic: string, membersKnown: boolean): Column<PartitionLag>[] => [
  {
    key: 'partition',
    label: 'Partition',
    value: ({ partition }) => partition,
    text: ({ partition }) => `Partition ${partition}`,
    cell: ({ partition }) => <PartitionLink topic={topic} partition={partition} noun="Partition" />,
  },
  {
    key: 'leader',
    label: 'Leader',
    value: ({ leader }) => leader,
    text: describeLeader,
    cell: (row) => (row.leader === null ? describeLeader(row) : <BrokerLink id={row.leader} />),
  },
  {
    key: 'consumer',
    label: 'Consumer',
    value: ({ consumer }) => consumer && `${consumer.clientId} ${consumer.host}`,
    cell: ({ consumer }) => (
      <div className="min-w-28" title={consumer?.host}>
        {consumer ? (
          <ClientLink identity={{ clientId: consumer.clientId }} />
        ) : membersKnown ? (
          'none'
        ) : (
          'not known'
        )}
      </div>
    ),
  },
  ...LAG_COLUMNS,
  {
    key: 'producedPerSec',
    label: 'Written/s',
    value: (row) => row.producedPerSec,
    format: formatNumber,
    source: SOURCES.offsets,
  },
  CAUSE_COLUMN,
  ...RETENTION_COLUMNS,
];

async function topicSection(view: ClusterView, lag: GroupOnTopic) {
  const { query } = view;
  const { groupId, topic, cause, partitions, measuredAt } = lag;
  const series = await loadGroupLagSeries(view, { groupId, topic });
  const { label, tone } = CAUSES[cause.kind];
  return (
    <Section
      key={topic}
      title={
        <>
          On <NameLink kind="topic" name={topic} />
        </>
      }
      hint={
        <>
          As measured at <Time at={measuredAt} />.
        </>
      }
    >
      <Notice tone={tone} title={`${label}.`}>
        <Prose>{cause.summary}</Prose>
        {lag.catchUpSeconds
          ? ` At this pace it catches up in about ${formatDuration(lag.catchUpSeconds * 1000)}.`
          : ''}{' '}
        {retentionNote(lag)}
      </Notice>
      <ChartGrid
        charts={(['lagRecords', 'lagSeconds', 'consumedPerSec'] as const).map((signal) =>
          groupChart(signal, series),
        )}
      />
      {partitions.length > 0 && (
        <DataTable
          id={topic}
          noun="partition"
          rows={partitions.toSorted(byLag)}
          columns={partitionColumns(topic, lag.members !== null)}
          query={query}
          pageSize={24}
        />
      )}
    </Section>
  );
}

/** For a group that the last reading in the range did not list. */
async function whyUnlisted(view: ClusterView, groupId: string) {
  const lastSeen = await loadGroupLastSeen(view, groupId);
  if (lastSeen !== null) {
    return (
      <Notice tone="unknown" title="It was not listed at the end of this range.">
        It was last known at <Time at={lastSeen} />.{' '}
        <Link
          href={changeQuery(view.query, absoluteParams({ from: view.range.from, to: lastSeen }))}
        >
          See it as it was then
        </Link>
        .
      </Notice>
    );
  }
  const unseen = await checkName(view, 'group', groupId);
  return (
    unseen && (
      <NotSeen unseen={unseen}>Names are case-sensitive, and an ACL can hide a group.</NotSeen>
    )
  );
}

export async function groupDetail(view: ClusterView, groupId: string) {
  const { links, query } = view;
  const { topic } = query;
  const { reading, lags, groups } = await loadGroupLagReport(view, { groupId, topic });
  const [group] = groups ?? [];
  const unseenTopic = lags.length === 0 && topic && (await checkName(view, 'topic', topic));
  const others = lags.slice(TOPICS_IN_FULL);
  return (
    <>
      <PageHeader
        title={
          <>
            Group <Name>{groupId}</Name>
            <Owner of={{ kind: 'group', name: groupId }} />
          </>
        }
        hint={
          group &&
          !group.unread &&
          `${PROTOCOLS[group.protocol]} · ${group.state} · ${formatCount(group.members.length, 'member')}`
        }
        actions={
          <>
            <Link className="button" href={links.triage({ group: groupId })}>
              Triage for this group
            </Link>
            <Link className="button" href={links.page('/groups')}>
              All groups
            </Link>
          </>
        }
      />
      <LagNotice view={view} reading={reading} />
      <UnreadGroups groups={groups} />
      {unseenTopic && <NotSeen unseen={unseenTopic} />}
      {lags.length === 0 &&
        !group &&
        reading.status !== 'expired' &&
        (await whyUnlisted(view, groupId))}
      {lags.length === 0 && group && !group.unread && !unseenTopic && (
        <EmptyState title="No lag is on record at the end of this range">
          <p>
            The group had no partition of {topic ? 'this' : 'any'} topic assigned, and no committed
            offset with records left to read.
          </p>
        </EmptyState>
      )}
      {await Promise.all(lags.slice(0, TOPICS_IN_FULL).map((lag) => topicSection(view, lag)))}
      {others.length > 0 && (
        <Section title="Its other topics, with less lag">
          <p className="flex flex-wrap gap-x-4 gap-y-1">
            {others.map(({ topic }) =>
              isWithheld(topic) ? (
                <NameLink key={topic} kind="topic" name={topic} />
              ) : (
                <Link key={topic} href={links.page('/groups', { group: groupId, topic })}>
                  {topic}
                </Link>
              ),
            )}
          </p>
        </Section>
      )}
    </>
  );
}
