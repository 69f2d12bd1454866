import { rulesForEverything } from '@/lib/jmx-exporter-client/rules-to-add';
import type { ClusterSettings, PrometheusSettings } from '@/lib/model/cluster-settings';
import { formatSelector } from '@/lib/model/label-matcher';
import type { FailureCode } from '@/lib/model/outcome';
import type { PrometheusHealth } from '@/lib/model/prometheus-health';
import type { RawPoll } from '@/lib/model/raw-poll';
import {
  NO_ANSWER_YET,
  PROMETHEUS_SOURCE,
  type SetupFix,
  type SourceReport,
} from '@/lib/model/setup-report';
import { formatCount, formatDuration, formatList, formatMs } from '@/lib/model/units';
import { describePage, metricsSources, nameOf } from './metrics-sources';

const ADDRESS: SetupFix = {
  text: 'Give --prometheus the address under which /api/v1/query answers. Mimir has it under /prometheus, and a VictoriaMetrics cluster under /select/0/prometheus.',
  snippet: '--prometheus http://prometheus:9090',
};
const LOGIN: SetupFix = {
  text: 'Set one of these, or `auth` and `tenant` under `prometheus` in the --config file:',
  snippet:
    'BRAKELIGHT_PROMETHEUS_TOKEN=…\nBRAKELIGHT_PROMETHEUS_USERNAME=… BRAKELIGHT_PROMETHEUS_PASSWORD=…\nBRAKELIGHT_PROMETHEUS_TENANT=…',
};

const SERVER_FIXES: Partial<Record<FailureCode, SetupFix>> = {
  dns: ADDRESS,
  refused: ADDRESS,
  disconnected: ADDRESS,
  'wrong-protocol': ADDRESS,
  'rmi-port': ADDRESS,
  unsupported: ADDRESS,
  redirect: ADDRESS,
  authentication: LOGIN,
  'not-authorized': LOGIN,
  'tls-expected': { text: 'Begin the --prometheus address with https://.' },
  'plaintext-expected': { text: 'Begin the --prometheus address with http://.' },
  'tls-certificate': {
    text: 'Give its CA, and a client certificate if it wants one:',
    snippet: '--prometheus-ca ca.pem --prometheus-cert client.pem --prometheus-key client-key.pem',
  },
  timeout: {
    text: 'Check that no firewall drops the connection. If Prometheus is just slow, raise the limit in the --config file.',
    snippet: 'limits:\n  requestTimeout: 60s',
  },
  limit: {
    text: "It refuses even one metric of one broker. Raise the server's limit, such as --query.max-samples.",
  },
};

const SEE_TARGETS: SetupFix = {
  text: "Look the broker up on Prometheus's page of targets, which says whether it is scraped and why a scrape fails.",
};
const NODE_FIXES: Partial<Record<FailureCode, SetupFix>> = {
  'target-down': SEE_TARGETS,
  stale: { text: `${SEE_TARGETS.text} Check too that the two machines' clocks agree.` },
  'no-kafka-metrics': SEE_TARGETS,
  partial: { text: "Mend what the warning names. It is mostly a store that can't be reached." },
  frozen: { text: 'Have Prometheus scrape the exporter itself, and not a cache or a gateway.' },
  'wrong-broker': {
    text: "Give --broker-label a label that holds the broker's advertised host, or ends in its broker.id.",
  },
};

function serverSource(
  { url, selector }: PrometheusSettings,
  health: PrometheusHealth | undefined,
  isOnlyForHistory: boolean,
): SourceReport[] {
  const row = { name: PROMETHEUS_SOURCE, address: url };
  if (!health) return [{ ...row, reached: false, detail: NO_ANSWER_YET, fixes: [] }];
  if (health.problem) {
    const { code, message, fixes } = health.problem;
    const usual = SERVER_FIXES[code];
    return [
      {
        ...row,
        reached: false,
        detail: message,
        fixes: fixes.length > 0 || !usual ? fixes : [usual],
      },
    ];
  }
  const { intervalMs, idsFrom, unnamed, hasDuplicates, series, queries, durationMs } = health;
  const sentences = [
    `It has ${formatCount(series, 'series', 'series')} that Brakelight reads${selector.length > 0 ? ` in ${formatSelector(selector)}` : ''}${intervalMs ? `, scraped every ${formatDuration(intervalMs)}` : ''}.`,
    `Broker ids come from ${formatList(idsFrom)}.`,
    hasDuplicates && 'Brokers that are scraped twice are read once.',
    isOnlyForHistory
      ? 'It gives the past, and the exporters the present.'
      : `The last poll took ${formatCount(queries, 'query', 'queries')} and ${formatMs(durationMs)}.`,
  ];
  const nameless: SourceReport = {
    name: 'Brokers without an id',
    address: formatList(unnamed, 5),
    reached: false,
    detail:
      'Prometheus has their metrics, but nothing says which broker each is, so they are not read.',
    fixes: [
      {
        text: "Give their targets a label that ends in the broker's id, and name it with --broker-label.",
      },
    ],
  };
  return [
    { ...row, reached: true, detail: sentences.filter(Boolean).join(' '), fixes: [] },
    ...(unnamed.length > 0 ? [nameless] : []),
  ];
}

/** The rows of Prometheus, and of each node's metrics. */
export function prometheusSources(
  settings: ClusterSettings,
  prometheus: PrometheusSettings,
  poll: RawPoll,
): SourceReport[] {
  const isOnlyForHistory = settings.metrics.length > 0;
  const isBare =
    prometheus.selector.length === 0 && poll.prometheus?.problem?.code === 'no-kafka-metrics';
  // It may well scrape the brokers, under rules that leave nothing to read.
  const rules = isBare && !isOnlyForHistory ? rulesForEverything(settings.exporterRules) : [];
  const server = serverSource(prometheus, poll.prometheus, isOnlyForHistory).map((row) => ({
    ...row,
    fixes: [
      ...row.fixes,
      ...rules.map((fix) => ({
        ...fix,
        text: `If it does scrape them, their rules leave nothing to read. ${fix.text}`,
      })),
    ],
  }));
  if (isOnlyForHistory) return [...server, ...metricsSources(settings, poll)];
  // Each node would only repeat the server's trouble.
  if (poll.prometheus?.problem !== null) return server;
  const nodes = poll.scrapes.map(({ nodeId, role, url, durationMs, outcome }): SourceReport => {
    const fix = outcome.ok ? undefined : NODE_FIXES[outcome.failure.code];
    const dialect = outcome.ok ? outcome.value.dialect : null;
    return {
      name: nameOf({ nodeId, role }),
      address: url,
      node: { id: nodeId, role, dialect, scrapeMs: Math.round(durationMs), bytes: null },
      reached: outcome.ok,
      detail: outcome.ok ? describePage(outcome.value) : outcome.failure.message,
      fixes: fix ? [fix] : [],
    };
  });
  return [...server, ...nodes.sort((a, b) => (a.node?.id ?? 0) - (b.node?.id ?? 0))];
}
