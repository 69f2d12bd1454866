import { clusterPage } from '@/app/_components/cluster-page';
import { Owner } from '@/app/_components/owner';
import { Measured, Stats, type Stat } from '@/app/_components/figures';
import { FindingRows } from '@/app/_components/finding-list';
import { LaggingRates } from '@/app/_components/lagging-rates';
import { Link } from '@/app/_components/link';
import { Name } from '@/app/_components/names';
import { Notice } from '@/app/_components/notice';
import { PageHeader, Section } from '@/app/_components/section';
import { Time } from '@/app/_components/time';
import { PLAN_FIELDS } from '@/lib/analysis/topics/plan-input';
import { loadGroupLagReport } from '@/lib/queries/group-lag';
import { loadTopic, loadTopicAdvisories, loadTopicSeries } from '@/lib/queries/topic';
import type { TopicSummary } from '@/lib/analysis/topics/topic-summary';
import { formatByteRate, formatBytes, formatNumber } from '@/lib/model/units';
import { bareName } from '@/lib/text/pasted-name';
import { GroupTable } from '../../groups/group-table';
import { LagNotice, MeasuredAt } from '../../groups/lag-notice';
import { TOPIC_SOURCES as SOURCES } from '../topic-sources';
import { BatchingCalculator, GrowthCalculator } from './calculators';
import { PartitionTable } from './partition-table';
import { TopicCharts } from './topic-charts';

export async function generateMetadata({ params }: { params: Promise<{ topic: string }> }) {
  return { title: `Topic ${(await params).topic}` };
}

const statsOf = (topic: TopicSummary): Stat[] => [
  {
    label: 'Records/s',
    value: <Measured value={topic.recordsPerSec} format={formatNumber} />,
    source: SOURCES.records,
  },
  {
    label: 'In',
    value: <Measured value={topic.bytesInPerSec} format={formatByteRate} />,
    source: SOURCES.bytesIn,
  },
  {
    label: 'Out',
    value: <Measured value={topic.bytesOutPerSec} format={formatByteRate} />,
    source: SOURCES.bytesOut,
  },
  {
    label: 'Produce requests/s',
    value: <Measured value={topic.requestsPerSec} format={formatNumber} />,
    source: SOURCES.requests,
  },
  {
    label: 'Records a batch',
    value: <Measured value={topic.recordsPerBatch} format={formatNumber} />,
    hint:
      topic.bytesPerBatch !== null &&
      `${formatBytes(topic.bytesPerBatch)}${topic.smallBatches ? ', which is small' : ''}`,
    source: SOURCES.batches,
  },
];

export default clusterPage<{ topic: string }>(async (view) => {
  const { cluster, links } = view;
  const name = bareName(decodeURIComponent(view.params.topic));
  const { topic, partitions, deletedAt } = await loadTopic(view, name);
  const [advisories, { reading, lags, groups }, series] = await Promise.all([
    loadTopicAdvisories(view, name),
    loadGroupLagReport(view, { topic: name }),
    loadTopicSeries(view, name),
  ]);
  return (
    <>
      <PageHeader
        title={
          <>
            Topic <Name>{name}</Name>
            <Owner of={{ kind: 'topic', name }} />
          </>
        }
        hint="Means over the whole range. Time before a topic or partition existed counts as no traffic."
        actions={
          <>
            <Link className="button" href={links.triage({ topic: name })}>
              Triage this topic
            </Link>
            <Link className="button" href={links.isr({ topic: name })}>
              ISR history
            </Link>
          </>
        }
      />
      <LaggingRates view={view} />
      {deletedAt !== null && (
        <Notice tone="unknown" title="This topic was deleted.">
          It was gone by <Time at={deletedAt} />. Its partitions are shown as they last were.
        </Notice>
      )}
      <Stats stats={statsOf(topic)} />
      {advisories.length > 0 && (
        <Section title="Advisories">
          <FindingRows view={view} findings={advisories} />
        </Section>
      )}
      <PartitionTable view={view} topic={topic} partitions={partitions} />
      {cluster.bootstrap && (
        <Section
          title="Consumer groups"
          hint={
            <>
              {lags.length === 0 &&
                groups &&
                'No group was seen on this topic at the end of the range. '}
              <MeasuredAt reading={reading} />
            </>
          }
        >
          <LagNotice view={view} reading={reading} />
          {lags.length > 0 && <GroupTable view={view} groups={lags} topic={name} />}
        </Section>
      )}
      <TopicCharts view={view} series={series} />
      <div className="grid grid-cols-1 items-start gap-x-3 gap-y-6 lg:grid-cols-2">
        <BatchingCalculator view={view} topic={topic} />
        {deletedAt === null && <GrowthCalculator view={view} topic={topic} />}
      </div>
    </>
  );
}, PLAN_FIELDS);
