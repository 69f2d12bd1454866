import { memoize, uniq, uniqBy } from 'es-toolkit';
import {
  inOrderOfTelling,
  type ChartLane,
  type ChartRole,
  type ChartSubject,
} from '@/lib/answer/chart-choice';
import type { BrokerSignal } from '@/lib/model/broker-signals';
import type {
  BrokerLine,
  ClientLine,
  GroupLagLine,
  TimeSeries,
  TopicLine,
  Values,
} from '@/lib/model/history';
import { clientSeriesKey, type ClientSeries } from '@/lib/model/quota';
import { GROUP_ROWS } from '@/lib/model/signals';
import { loadClientHistories } from './client-history';
import { loadGroupLagSeries } from './group-lag';
import type { ClusterScope } from './scope';

const MOST_CHARTS = 12;

type Of<Kind> = Extract<ChartSubject, { of: Kind }>;

type Loaded =
  | (Of<'brokers'> & { series: TimeSeries<BrokerLine> })
  | (Of<'client'> & { series: TimeSeries<ClientLine>; limit: Values })
  | (Of<'topic'> & { series: TimeSeries<TopicLine> })
  | (Of<'group'> & { series: TimeSeries<GroupLagLine> });

export type LoadedChart = Loaded & { role: ChartRole };

export interface ChosenCharts {
  /** The most telling first. */
  chosen: LoadedChart[];
  /** The brokers that a finding names. */
  culprits: number[];
}

/** Where the series come from. Each may give several, on axes of their own; the first with a line wins. */
export interface SeriesReads {
  brokers: (signals: BrokerSignal[]) => Promise<TimeSeries<BrokerLine>[]>;
  clients: (identities: ClientSeries[]) => Promise<TimeSeries<ClientLine>[]>;
}

function isMeasured(loaded: Loaded): boolean {
  if (loaded.of !== 'group') return loaded.series.lines.length > 0;
  const { line } = GROUP_ROWS[loaded.signal];
  return loaded.series.lines.some((each) => line(each).some((value) => value !== null));
}

/** Reads what the lanes ask for. What was not measured leaves its place to the next in its lane. */
export async function loadChosenCharts(
  scope: ClusterScope,
  lanes: ChartLane[],
  reads: SeriesReads,
): Promise<LoadedChart[]> {
  const { store, cluster, range } = scope;
  const all = lanes.flatMap(({ subjects }) => subjects);
  const signals = uniq(all.flatMap((each) => (each.of === 'brokers' ? each.signal : [])));
  const identities = uniqBy(
    all.flatMap((each) => (each.of === 'client' ? each.identity : [])),
    clientSeriesKey,
  );
  const [ofBrokers, ofClients] = await Promise.all([
    reads.brokers(signals),
    identities.length > 0 ? reads.clients(identities) : [],
  ]);
  const histories = await Promise.all(
    ofClients.map((series) => loadClientHistories(scope, identities, series)),
  );
  const ofTopic = memoize((topic: string) => store.topicSeries(cluster.id, range, { topic }));
  const ofGroup = memoize((groupId: string) => loadGroupLagSeries(scope, { groupId }));

  async function candidates(subject: ChartSubject): Promise<Loaded[]> {
    switch (subject.of) {
      case 'brokers':
        return ofBrokers.map((series) => {
          const lines = series.lines.filter(({ signal }) => signal === subject.signal);
          return { ...subject, series: { ...series, lines } };
        });
      case 'client': {
        const isOwn = (other: ClientSeries) =>
          clientSeriesKey(other) === clientSeriesKey(subject.identity);
        return histories
          .flat()
          .filter(({ identity }) => isOwn(identity))
          .map(({ series, limit }) => {
            return { ...subject, limit, series: { ...series, lines: series.lines.filter(isOwn) } };
          });
      }
      case 'topic':
        return [{ ...subject, series: await ofTopic(subject.topic) }];
      case 'group':
        return [{ ...subject, series: await ofGroup(subject.group) }];
    }
  }
  const measured = lanes.map(async (lane) => {
    const found = await Promise.all(lane.subjects.map(candidates));
    return { ...lane, subjects: found.flatMap((each) => each.find(isMeasured) ?? []) };
  });
  return inOrderOfTelling(await Promise.all(measured)).filter(
    ({ role }, index) => index < MOST_CHARTS || role === 'lead',
  );
}
