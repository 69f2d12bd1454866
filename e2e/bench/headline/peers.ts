import { familiesOf, familyName } from '../fleet/exporters';
import { INTERVAL_MS, times, type FleetShape } from '../fleet/shape';
import type { Bed, Fleet } from '../support/bed';
import { runPrometheus } from '../support/prometheus';

/** What someone who knows Kafka would keep, to tell throttling from slowness. */
const KEPT_FAMILIES = RegExp(
  `^(${[
    'kafka_server_(produce|fetch|request)_(byte_rate|request_time|throttle_time)',
    'kafka_server_(kafkarequesthandlerpool|replicamanager|delayedoperationpurgatory)_.*',
    'kafka_network_(socketserver|requestchannel)_.*',
    'kafka_server_brokertopicmetrics_(bytesin|bytesout|messagesin|totalproducerequests)persec',
    'kafka_network_requestmetrics_(total|requestqueue|local|remote|throttle|responsequeue|responsesend)timems',
    'kafka_network_requestmetrics_(requests|errors)persec',
    'jvm_gc_.*',
  ].join('|')})$`,
);
/** `name[]` cannot choose by label. The empty value keeps the series that are of no request. */
const KEPT_REQUESTS = '(Produce|FetchConsumer|FetchFollower)?';

/** Prometheus and VictoriaMetrics, each asking the fleet for no more than it keeps. */
export async function startPeers(bed: Bed, fleet: Fleet, shape: FleetShape) {
  const names = Object.values(familiesOf(shape))
    .flat()
    .map(({ name }) => familyName(name));
  const job = {
    job_name: 'kafka',
    scrape_interval: `${INTERVAL_MS / 1000}s`,
    params: { 'name[]': names.filter((name) => KEPT_FAMILIES.test(name)) },
    metric_relabel_configs: [{ source_labels: ['request'], regex: KEPT_REQUESTS, action: 'keep' }],
    static_configs: times(shape.brokers, (index) => ({
      targets: [fleet.exporters],
      labels: { instance: `broker-${index + 1}`, __metrics_path__: `/${index + 1}/metrics` },
    })),
  };
  const config = { scrape_configs: [job] };
  return {
    Prometheus: await runPrometheus(bed, config),
    VictoriaMetrics: await runPrometheus(bed, config, 'data', {
      program: 'victoria-metrics',
      // Both save it memory or CPU, by its own documentation.
      flags: ['-promscrape.noStaleMarkers', '-promscrape.dropOriginalLabels'],
    }),
  };
}
