import { BrokerChart } from '@/app/_components/chart/broker-charts';
import { clusterPage } from '@/app/_components/cluster-page';
import { DownloadLink } from '@/app/_components/download-link';
import { EmptyState } from '@/app/_components/empty-state';
import { FindingList } from '@/app/_components/finding-list';
import { Link } from '@/app/_components/link';
import { NoneOfTheTeams } from '@/app/_components/none-of-the-teams';
import { NameLink } from '@/app/_components/names';
import { NotSeen } from '@/app/_components/not-seen';
import { Notice } from '@/app/_components/notice';
import { PageHeader, Section } from '@/app/_components/section';
import { DataTable } from '@/app/_components/table/data-table';
import { whyAdminIsMissing } from '@/app/_data/metrics-alone';
import { TABLE_PARAMETERS } from '@/app/_lib/table-state';
import { loadBrokerSeries } from '@/lib/queries/brokers';
import { loadCoverage } from '@/lib/queries/cluster';
import { loadIsrEvents, loadPartitions, type PartitionFilter } from '@/lib/queries/isr';
import { checkName } from '@/lib/queries/names';
import { loadVerdict } from '@/lib/queries/verdict';
import { questionOf } from '@/app/_lib/question';
import type { Query } from '@/app/_lib/search-params';
import { unobservedSpans } from '@/lib/analysis/isr/episodes';
import type { FindingKind } from '@/lib/model/finding';
import { InputError } from '@/lib/model/input-error';
import { DAY_MS } from '@/lib/model/time-range';
import { formatNumber } from '@/lib/model/units';
import { DataAtRisk } from './data-at-risk';
import { EVENT_COLUMNS } from './event-columns';
import { LaneKey } from './lanes';
import { Timelines } from './timelines';
import { WhoLeaves } from './who-leaves';

export const metadata = { title: 'ISR' };

const MOST_EVENTS = 5_000;
const MOST_EARLIER = 1_000;
const LOOK_BACK_MS = 7 * DAY_MS;
const COUNTERS = ['isrShrinks', 'isrExpands'] as const;
const GAUGES = ['underReplicatedPartitions', 'underMinIsrPartitions'] as const;
const KINDS: FindingKind[] = [
  'broker-down',
  'partition-offline',
  'under-min-isr',
  'isr-flapping',
  'slow-replication',
  'under-replicated',
];

function filterOf({ topic, partition }: Query): PartitionFilter {
  if (partition && !/^\d{1,9}$/.test(partition)) {
    throw new InputError(
      'invalid-parameter',
      `partition=“${partition.slice(0, 40)}” is not a whole number.`,
    );
  }
  return { topic: topic || undefined, partition: partition ? Number(partition) : undefined };
}

const PARAMETERS = ['topic', 'partition', ...TABLE_PARAMETERS];

export default clusterPage(async (view) => {
  const { cluster, range, query, links } = view;
  const filter = filterOf(query);
  const [partitions, events, coverage, counters, { findings }] = await Promise.all([
    loadPartitions(view, filter),
    loadIsrEvents(view, { ...filter, limit: MOST_EVENTS, newestFirst: true }),
    loadCoverage(view),
    loadBrokerSeries(view, {
      signals: [...COUNTERS, ...(view.lacksAdmin ? GAUGES : [])],
      points: 90,
    }),
    loadVerdict(view, questionOf({ topic: filter.topic })),
  ]);
  const before = { from: range.from - LOOK_BACK_MS, to: range.from - 1 };
  const earlier = events.some(({ kind }) => kind === 'shrink')
    ? []
    : await loadIsrEvents(
        { ...view, range: before },
        {
          ...filter,
          limit: MOST_EARLIER,
          newestFirst: true,
        },
      );
  const unseen =
    partitions.length === 0 && filter.topic && (await checkName(view, 'topic', filter.topic));
  const gaps = unobservedSpans(coverage, range);
  const partial = events.length === MOST_EVENTS;
  const narrowed = filter.topic !== undefined && (
    <>
      Only {filter.partition !== undefined && `partition ${filter.partition} of `}
      <NameLink kind="topic" name={filter.topic} /> ·{' '}
      <Link href={links.isr()}>Show all partitions</Link>
    </>
  );

  return (
    <>
      <PageHeader title="In-sync replicas" hint={narrowed} />
      {unseen ? (
        <NotSeen unseen={unseen}>Kafka lists only the topics that Brakelight may describe.</NotSeen>
      ) : view.lacksAdmin && partitions.length === 0 ? (
        <Notice tone="unknown" title="ISR members are not known for this time.">
          {whyAdminIsMissing(view)} The brokers’ own counts are below.
        </Notice>
      ) : partitions.length === 0 ? (
        <EmptyState
          title={
            narrowed ? 'No such partition was seen in this range' : 'No partitions are visible'
          }
        >
          <p>
            {view.role === 'member' ? (
              <NoneOfTheTeams teams={view.teams} kind="topic" />
            ) : (
              <>
                Kafka lists only the topics that Brakelight may describe.{' '}
                <Link href={links.setup()}>Setup</Link> says what is missing.
              </>
            )}
          </p>
        </EmptyState>
      ) : (
        <>
          <div className="chart-grid">
            <WhoLeaves
              events={events}
              earlier={earlier}
              partial={partial}
              hasGaps={gaps.length > 0}
              links={links}
            />
            <DataAtRisk partitions={partitions} seenAtEnd={gaps.at(-1)?.to !== range.to} />
          </div>
          <Section
            title="Timelines"
            hint="A lane for each replica, numbered by its broker."
            actions={<LaneKey />}
          >
            <Timelines view={view} partitions={partitions} filter={filter} gaps={gaps} />
          </Section>
        </>
      )}
      {view.lacksAdmin && (
        <div className="chart-grid">
          {GAUGES.map((signal) => (
            <BrokerChart
              key={signal}
              signal={signal}
              series={counters}
              thresholds={cluster.diagnosis.thresholds}
            />
          ))}
        </div>
      )}
      <Section
        title="Shrinks and expands per broker"
        hint="Counted by the leader, not by the follower that fell behind, and including changes too short for a poll to see."
      >
        <div className="chart-grid">
          {COUNTERS.map((signal) => (
            <BrokerChart
              key={signal}
              signal={signal}
              series={counters}
              thresholds={cluster.diagnosis.thresholds}
            />
          ))}
        </div>
      </Section>
      <FindingList
        view={view}
        title="Findings on replication"
        findings={findings.filter(({ kind }) => KINDS.includes(kind))}
      />
      {events.length > 0 && (
        <Section
          title="Changes"
          hint={partial && `The latest ${formatNumber(MOST_EVENTS)}.`}
          actions={
            partial && (
              <DownloadLink href={view.csvOf('/isr-events', { ...filter })}>
                All as CSV
              </DownloadLink>
            )
          }
        >
          <DataTable
            id="changes"
            noun="change"
            rows={events}
            columns={EVENT_COLUMNS}
            query={query}
            pageSize={15}
            csv={view.csvOf('/isr-events', { ...filter, latest: MOST_EVENTS })}
          />
        </Section>
      )}
    </>
  );
}, PARAMETERS);
