import { sum } from 'es-toolkit';
import type { ClientSummary, TopicOnBroker } from '@/lib/model/history';
import { clientSeriesKey, type ClientSeries } from '@/lib/model/quota';
import { groupBy } from '../group-by';

const MOST_LISTED = 10;
/** Less than this is the ordinary difference between two weeks. */
const LEAST_GROWTH = 0.02;
/** Of all traffic. */
const NEGLIGIBLE_SHARE = 0.0001;

/** Mean bytes a second over all brokers. */
export interface Growth {
  thisWeek: number;
  lastWeek: number;
}

type Rates<Who> = Map<string, { who: Who; bytesPerSec: number }>;

/** By bytes gained, since a tiny client that doubles costs nothing. */
function fastest<Who>(now: Rates<Who>, before: Rates<Who>): (Who & Growth)[] {
  const leastGain = NEGLIGIBLE_SHARE * sum([...now.values()].map(({ bytesPerSec }) => bytesPerSec));
  return [...now]
    .map(([key, { who, bytesPerSec }]) => ({
      ...who,
      thisWeek: bytesPerSec,
      lastWeek: before.get(key)?.bytesPerSec ?? 0,
    }))
    .filter(
      ({ thisWeek, lastWeek }) =>
        thisWeek - lastWeek > Math.max(leastGain, LEAST_GROWTH * lastWeek),
    )
    .sort((a, b) => b.thisWeek - b.lastWeek - (a.thisWeek - a.lastWeek))
    .slice(0, MOST_LISTED);
}

export interface WeekOfTraffic {
  clients: ClientSummary[];
  topics: TopicOnBroker[];
  /** For how long the cluster was measured, so that a gap is no fall in traffic. */
  measuredSeconds: number;
}

const clientRates = ({ clients, measuredSeconds }: WeekOfTraffic): Rates<ClientSeries> =>
  new Map(
    clients
      .filter(({ quotaType }) => quotaType === 'produce' || quotaType === 'fetch')
      .filter(({ brokers }) => brokers.some(({ meanUsage }) => meanUsage !== null))
      .map(({ clientId, user, quotaType, brokers }) => {
        const who = { clientId, user, quotaType };
        const bytes = sum(brokers.map((each) => (each.meanUsage ?? 0) * each.measuredSeconds));
        return [clientSeriesKey(who), { who, bytesPerSec: bytes / measuredSeconds }];
      }),
  );

/** From bytes: a broker's mean leaves out the time that it was down, when others had its traffic. */
const topicRates = ({ topics, measuredSeconds }: WeekOfTraffic): Rates<{ topic: string }> =>
  new Map(
    [
      ...groupBy(
        topics.filter(({ bytesInPerSec }) => bytesInPerSec !== null),
        ({ topic }) => topic,
      ),
    ].map(([topic, onBrokers]) => [
      topic,
      {
        who: { topic },
        bytesPerSec:
          sum(onBrokers.map((each) => (each.bytesInPerSec ?? 0) * each.seconds)) / measuredSeconds,
      },
    ]),
  );

/** A list is null where a week has no figures of its kind, as all would then seem new, or none to grow. */
export function fastestGrowing(thisWeek: WeekOfTraffic, lastWeek: WeekOfTraffic) {
  const compare = <Who>(rates: (week: WeekOfTraffic) => Rates<Who>) => {
    const [now, before] = [rates(thisWeek), rates(lastWeek)];
    return now.size > 0 && before.size > 0 ? fastest(now, before) : null;
  };
  return { clients: compare(clientRates), topics: compare(topicRates) };
}
