import { uniq } from 'es-toolkit';
import { groupBy } from '@/lib/analysis/group-by';
import { METRICS } from '@/lib/jmx-exporter-client/metrics';
import { MBEANS } from '@/lib/model/mbeans';
import type { MappingReport } from '@/lib/model/setup-report';
import type { AnsweredScrape } from './evidence';

/** Enough for the phases of a request. Names that hold a client or a topic may be thousands. */
const MOST_NAMES = 8;

/** One row for each attribute and way of reading it, with the nodes that share it. */
export function mappingReports(nodes: AnsweredScrape[]): MappingReport[] {
  const all = nodes.flatMap(({ nodeId, mappings = [], doubts = [] }) => [
    ...mappings.map((one) => ({ nodeId, doubt: null, ...one, lags: one.isOneMinuteRate === true })),
    ...doubts.map((one) => ({ nodeId, by: null, ...one, doubt: one.reason, lags: false })),
  ]);
  const sorted = all.toSorted((a, b) => METRICS.indexOf(a.metric) - METRICS.indexOf(b.metric));
  const rows = groupBy(sorted, ({ metric, by, doubt, lags }) => [metric, by, doubt, lags].join());
  return [...rows.values()].map((group) => {
    const [{ metric, by, doubt, lags }] = group;
    const names = uniq(group.flatMap((one) => one.names));
    return {
      mbean: MBEANS[metric].objectName,
      attribute: lags ? 'OneMinuteRate' : MBEANS[metric].attribute,
      series: names.slice(0, MOST_NAMES),
      moreSeries: Math.max(0, names.length - MOST_NAMES),
      by,
      doubt,
      lags,
      nodes: uniq(group.map(({ nodeId }) => nodeId)),
    };
  });
}
