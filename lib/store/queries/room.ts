import { LRUCache } from 'lru-cache';
import { CAPACITY_SIGNALS, clusterHistory } from '@/lib/analysis/capacity/broker-history';
import { weekEndingAt } from '@/lib/analysis/capacity/calendar';
import { roomOf, type Room } from '@/lib/analysis/capacity/fit/room';
import { disturbancesOf } from '@/lib/analysis/capacity/forecast/disturbances';
import { measuredTime } from '@/lib/analysis/capacity/measured-time';
import { resourceLimits } from '@/lib/analysis/capacity/resources';
import type { ClusterRecord } from '@/lib/model/history';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS, type TimeRange } from '@/lib/model/time-range';
import { floorTo } from '../series/tiers';
import type { Sql } from '../sql';
import { brokerSeries } from './broker-series';
import { allMarks } from './marks';
import { knownBrokers, nodeStatesAt } from './node-states';
import { peak, peakTraffic, placement } from './peak';

export type RoomCluster = Pick<ClusterRecord, 'id' | 'diagnosis' | 'firstPollAt' | 'lastPollAt'>;

/** At the peak of the range, found as the capacity review finds its week's. */
export async function room(sql: Sql, cluster: RoomCluster, { from, to }: TimeRange): Promise<Room> {
  const { id, diagnosis, firstPollAt, lastPollAt } = cluster;
  const polled = { from, to: Math.max(from, Math.min(to, lastPollAt ?? to)) };
  const [series, marks, nodes, known] = await Promise.all([
    brokerSeries(sql, id, polled, { signals: CAPACITY_SIGNALS, stepMs: HOUR_MS }),
    allMarks(sql, id, polled),
    nodeStatesAt(sql, id, polled.to),
    knownBrokers(sql, id, polled.to),
  ]);
  const isController = (node: number) =>
    nodes.some(({ id: nodeId, role }) => nodeId === node && role === 'controller');
  const lines = series.lines.filter(({ brokerId }) => !isController(brokerId));
  const hourly = clusterHistory({ ...series, lines });
  const measured = await measuredTime(hourly, { from: firstPollAt ?? 0, to: polled.to }, (range) =>
    brokerSeries(sql, id, range, { signals: CAPACITY_SIGNALS }),
  );
  const measuredMs = measured.within(polled);
  const disturbances = disturbancesOf(marks);
  const busiest = await peak(sql, id, { hourly, week: polled, disturbances, measuredMs });
  const [traffic, placed] = await Promise.all([
    busiest && peakTraffic(sql, id, busiest),
    placement(sql, id, { peakAt: busiest?.range.to ?? polled.to, end: polled.to }),
  ]);
  return roomOf({
    peak: busiest,
    measuredMs,
    traffic,
    placement: placed,
    listed:
      known.length > 0
        ? known.flatMap((broker) => (broker.awaySince === null ? broker.id : []))
        : nodes.flatMap(({ id: nodeId, role }) => (role === 'controller' ? [] : nodeId)),
    limits: resourceLimits(diagnosis),
  });
}

/** Several ranges for each of hundreds of clusters, as triage across them asks for all in turn. */
const MOST_KEPT = 1000;
const kept = new WeakMap<Sql, LRUCache<string, Room>>();

/** The longer the history, the less its last minutes change its peak. */
function stepFor(historyMs: number): number {
  if (historyMs < 30 * MINUTE_MS) return 10 * SECOND_MS;
  return historyMs < DAY_MS ? 5 * MINUTE_MS : HOUR_MS;
}

/** For the week up to a round time before `to`, so that answers which are asked for again and again share one reading. */
export async function recentRoom(sql: Sql, cluster: RoomCluster, to: number): Promise<Room> {
  const { id, diagnosis, firstPollAt, lastPollAt } = cluster;
  const end = Math.min(to, lastPollAt ?? to);
  const at = floorTo(end, stepFor(end - (firstPollAt ?? end)));
  const key = JSON.stringify([id, firstPollAt, at, resourceLimits(diagnosis)]);
  const rooms = kept.get(sql) ?? new LRUCache<string, Room>({ max: MOST_KEPT });
  kept.set(sql, rooms);
  const found = rooms.get(key) ?? (await room(sql, cluster, weekEndingAt(at)));
  rooms.set(key, found);
  return found;
}
