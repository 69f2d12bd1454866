import { uniq } from 'es-toolkit';
import { brokerForecasts } from '@/lib/analysis/capacity/broker-forecasts';
import { CAPACITY_SIGNALS, clusterHistory } from '@/lib/analysis/capacity/broker-history';
import { weekEndingAt } from '@/lib/analysis/capacity/calendar';
import { calmBuckets, disturbancesOf } from '@/lib/analysis/capacity/forecast/disturbances';
import { HISTORY_DAYS } from '@/lib/analysis/capacity/forecast/forecast';
import { partitionInflows, retentionDays } from '@/lib/analysis/capacity/forecast/retention';
import { measuredTime } from '@/lib/analysis/capacity/measured-time';
import { resourceLimits } from '@/lib/analysis/capacity/resources';
import { DAY_MS, HOUR_MS, type TimeRange } from '@/lib/model/time-range';
import type { ClusterViewer } from './scope';

export async function loadWeekTraffic({ store, cluster: { id } }: ClusterViewer, range: TimeRange) {
  const [nodes, topics] = await Promise.all([
    store.brokerSummaries(id, range),
    store.topicSummaries(id, range),
  ]);
  return { range, brokers: nodes.filter(({ role }) => role !== 'controller'), topics };
}

/** The forecasts of the week that ends at `to`, and what they were made from. */
export async function loadOutlook(viewer: ClusterViewer, to: number) {
  const { store, cluster } = viewer;
  const { id } = cluster;
  const week = weekEndingAt(to);
  const asOf = Math.max(week.from, Math.min(to, cluster.lastPollAt ?? to));
  const firstHour = Math.ceil((asOf - HISTORY_DAYS * DAY_MS) / HOUR_MS) * HOUR_MS;
  const past = { from: Math.max(0, firstHour), to: asOf };

  const [traffic, series, marks, topicConfigs, partitions, volumes, contents, lastDayTopics] =
    await Promise.all([
      loadWeekTraffic(viewer, week),
      store.brokerSeries(id, past, { signals: CAPACITY_SIGNALS, stepMs: HOUR_MS }),
      store.allMarks(id, past),
      store.configs(id, 'topic', undefined, asOf),
      store.partitionsAt(id, asOf),
      store.volumeSeries(id, past, { stepMs: HOUR_MS }),
      store.volumeContents(id),
      store.topicSummaries(id, { from: Math.max(0, asOf - DAY_MS), to: asOf }),
    ]);
  const sizes = await store.sizesOfTopics(id, uniq(partitions.map(({ topic }) => topic)), asOf);
  const brokerIds = new Set(traffic.brokers.map((broker) => broker.id));
  const lines = series.lines.filter(({ brokerId }) => brokerIds.has(brokerId));
  const hourly = clusterHistory({ ...series, lines }, volumes.lines);
  const disturbances = disturbancesOf(marks);
  const measured = await measuredTime(
    hourly,
    { from: cluster.firstPollAt ?? 0, to: asOf },
    (range) => store.brokerSeries(id, range, { signals: CAPACITY_SIGNALS }),
  );

  const limits = resourceLimits(cluster.diagnosis);
  const inflows = partitionInflows({
    partitions,
    traffic: [traffic.topics, lastDayTopics],
    topicConfigs,
    sizes,
  });
  const limitedBySize = new Set(
    inflows.flatMap(({ topic, sizeLimit }) => (sizeLimit ? topic : [])),
  );
  const keptByTime = traffic.topics.filter(({ topic }) => !limitedBySize.has(topic));
  const volumeContents = contents ?? [];
  const forecasts = brokerForecasts({
    hourly,
    calm: calmBuckets(hourly, disturbances),
    end: asOf,
    limits,
    retentionDays: retentionDays(keptByTime, topicConfigs),
    inflows,
    volumeContents,
  });
  return {
    ...{ week, asOf, traffic, hourly, disturbances, measured, limits },
    ...{ topicConfigs, sizes, inflows, volumeContents },
    forecasts: measured.within(week) > 0 ? forecasts : [],
  };
}

export type Outlook = Awaited<ReturnType<typeof loadOutlook>>;
