import { sumBy } from 'es-toolkit';
import { BrokerCharts } from '@/app/_components/chart/broker-charts';
import { clusterPage } from '@/app/_components/cluster-page';
import { DownloadLink } from '@/app/_components/download-link';
import { EmptyState } from '@/app/_components/empty-state';
import { FindingList } from '@/app/_components/finding-list';
import { Fold } from '@/app/_components/fold';
import { Link } from '@/app/_components/link';
import { NoneOfTheTeams } from '@/app/_components/none-of-the-teams';
import { NotSeen } from '@/app/_components/not-seen';
import { Notice } from '@/app/_components/notice';
import { PageHeader, Section } from '@/app/_components/section';
import { DataTable } from '@/app/_components/table/data-table';
import { whyAdminIsMissing } from '@/app/_data/metrics-alone';
import { TABLE_PARAMETERS, tableParams } from '@/app/_lib/table-state';
import {
  loadDepartures,
  loadIsrEvents,
  loadIsrMap,
  loadPartitionCounts,
  loadPartitions,
} from '@/lib/queries/isr';
import { checkName } from '@/lib/queries/names';
import { loadVerdict } from '@/lib/queries/verdict';
import { questionOf } from '@/app/_lib/question';
import type { FindingKind } from '@/lib/model/finding';
import { formatNumber } from '@/lib/model/units';
import { BrokerMap } from './broker-map';
import { DataAtRisk } from './data-at-risk';
import { EVENT_COLUMNS } from './event-columns';
import { FILTER_PARAMETERS, filterOf, Filters } from './filters';
import { LaneKey } from './lanes';
import { Timelines } from './timelines';
import { WhoLeaves } from './who-leaves';

export const metadata = { title: 'ISR' };

const MOST_EVENTS = 5_000;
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

const PARAMETERS = [...FILTER_PARAMETERS, ...TABLE_PARAMETERS];

export default clusterPage(async (view) => {
  const { range, query, links } = view;
  const filter = filterOf(query);
  // Whoever searches, sorts or names a topic may be after a quiet partition.
  const onlyTroubled = !query.q && !query.sort && filter.topic === undefined;
  const [map, counts, partitions, departures, events, { findings }] = await Promise.all([
    loadIsrMap(view, filter),
    loadPartitionCounts(view, filter),
    loadPartitions(view, filter, { onlyTroubled }),
    loadDepartures(view, filter),
    loadIsrEvents(view, { ...filter, limit: MOST_EVENTS, newestFirst: true }),
    loadVerdict(view, questionOf({ topic: filter.topic })),
  ]);
  const deleted = partitions.filter(({ condition }) => condition === 'deleted');
  const total = sumBy(counts, (topic) => topic.partitions) + deleted.length;
  const unseen = total === 0 && filter.topic && (await checkName(view, 'topic', filter.topic));
  const gaps = map.unseen;
  const partial = events.length === MOST_EVENTS;
  const narrowed = Object.values(filter).some((value) => value !== undefined);

  return (
    <>
      <div className="space-y-2">
        <PageHeader title="In-sync replicas" />
        <Filters query={query} />
      </div>
      {unseen ? (
        <NotSeen unseen={unseen}>Kafka lists only the topics that Brakelight may describe.</NotSeen>
      ) : view.lacksAdmin && total === 0 ? (
        <Notice tone="unknown" title="ISR members are not known for this time.">
          {whyAdminIsMissing(view)} The brokers’ own counts are below.
        </Notice>
      ) : total === 0 ? (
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
          <Section
            title="Who was out, and of how many partitions"
            hint="Choose a broker or a bar for its partitions at that time."
            source="Metadata request, on every poll"
          >
            <BrokerMap map={map} query={query} />
            <div className="chart-grid">
              <WhoLeaves {...departures} map={map} filter={filter} links={links} />
              <DataAtRisk
                partitions={partitions}
                unreplicated={sumBy(counts, (topic) => topic.unreplicated)}
                isNarrowed={narrowed || view.role === 'member'}
                seenAtEnd={gaps.at(-1)?.to !== range.to}
              />
            </div>
          </Section>
          <Section
            title="Timelines"
            hint="A lane for each replica, numbered by its broker."
            actions={<LaneKey />}
          >
            <Timelines
              view={view}
              partitions={partitions}
              troubledOf={onlyTroubled ? total : undefined}
              filter={filter}
              gaps={gaps}
            />
          </Section>
        </>
      )}
      {view.lacksAdmin && <BrokerCharts view={view} signals={[...GAUGES]} />}
      <FindingList
        view={view}
        title="Findings on replication"
        hint={narrowed ? `For ${filter.topic ? 'the whole topic' : 'all partitions'}.` : undefined}
        findings={findings.filter(({ kind }) => KINDS.includes(kind))}
      />
      <div className="space-y-1.5">
        <Fold
          title="Shrinks and expands per broker"
          gist="The brokers’ own counts, of all their partitions"
          open={total === 0 || query.only !== undefined}
        >
          <p className="text-muted text-[13px]">
            Counted by the leader, not by the follower that fell behind, and including changes too
            short for a poll to see.
          </p>
          <BrokerCharts view={view} signals={[...COUNTERS]} />
        </Fold>
        {events.length > 0 && (
          <Fold
            id="changes"
            title="Changes"
            gist={`${partial ? 'The latest ' : ''}${formatNumber(events.length)}`}
            open={
              filter.topic !== undefined ||
              Object.values(tableParams('changes')).some((name) => query[name])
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
            {partial && (
              <DownloadLink href={view.csvOf('/isr-events', { ...filter })}>
                All as CSV
              </DownloadLink>
            )}
          </Fold>
        )}
      </div>
    </>
  );
}, PARAMETERS);
