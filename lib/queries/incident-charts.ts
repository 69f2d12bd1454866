import { chartLanes, culpritsOf, leadingOf, NOTHING_ASKED } from '@/lib/answer/chart-choice';
import { withRootFirst } from '@/lib/answer/incidents/chart-plan';
import { clipSeries } from '@/lib/answer/incidents/kept-series';
import type { IncidentRecord, TimeSeries } from '@/lib/model/history';
import { withNotes } from '@/lib/model/note';
import type { TimeRange } from '@/lib/model/time-range';
import { loadChosenCharts, type ChosenCharts } from './chosen-charts';
import { loadNotes } from './notes';
import type { ClusterScope } from './scope';

/** The time axis of an incident's page: around the incident, unless the reader has zoomed to another range. */
export async function loadIncidentAxis(
  scope: ClusterScope,
  { charts: kept }: IncidentRecord,
  zoomedTo: TimeRange | null,
) {
  const range = zoomedTo ?? kept.range;
  const [marks, notes] = await Promise.all([
    zoomedTo ? scope.store.marks(scope.cluster.id, range) : [],
    loadNotes({ ...scope, range }),
  ]);
  return { range, marks: withNotes(marks.length > 0 ? marks : kept.marks, notes) };
}

export async function loadIncidentCharts(
  scope: ClusterScope,
  record: IncidentRecord,
  zoomedTo: TimeRange | null,
): Promise<ChosenCharts> {
  const { store, cluster } = scope;
  const kept = record.charts;
  const range = zoomedTo ?? kept.range;
  const isKept = range.from >= kept.range.from && range.to <= kept.range.to;

  /** The samples give more detail while they last; after that, what was kept with the incident does. */
  function finerFirst<Line extends object>(copy: TimeSeries<Line>, read: TimeSeries<Line>) {
    const both = [clipSeries(copy, range), read];
    return isKept && copy.stepMs <= read.stepMs ? both : both.reverse();
  }
  const leading = leadingOf(withRootFirst(record, record.findings));
  const isNeeded = (signal: string) =>
    zoomedTo !== null || !kept.brokers.lines.some((line) => line.signal === signal);

  const chosen = await loadChosenCharts({ ...scope, range }, chartLanes(leading, NOTHING_ASKED), {
    brokers: async (wanted) => {
      const signals = wanted.filter(isNeeded);
      return finerFirst(kept.brokers, await store.brokerSeries(cluster.id, range, { signals }));
    },
    clients: async (series) =>
      finerFirst(kept.clients, await store.clientSeries(cluster.id, range, { series })),
  });
  return { chosen, culprits: culpritsOf(leading) };
}
