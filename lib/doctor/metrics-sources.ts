import { upperFirst } from 'es-toolkit';
import { rulesForEverything } from '@/lib/jmx-exporter-client/rules-to-add';
import { NOTHING_TO_READ } from '@/lib/jmx-exporter-client/scrape-error';
import type { ClusterSettings } from '@/lib/model/cluster-settings';
import { valueOrNull, type FailureCode } from '@/lib/model/outcome';
import type { RawPoll } from '@/lib/model/raw-poll';
import type { NodeScrape, Scrape } from '@/lib/model/scrape';
import type { SetupFix, SourceReport } from '@/lib/model/setup-report';
import type { Words } from '@/lib/model/words';
import { scrapeTargets, type ScrapeTarget } from '@/lib/scraping/scrape-targets';
import { named } from '@/lib/text/named';
import { capital, say } from '@/lib/text/words';
import { DIALECT_NAMES } from './dialect-names';

const PROMETHEUS: SetupFix = {
  text: "If a Prometheus scrapes the brokers' exporters, read that, with its history.",
  snippet: '--prometheus http://prometheus:9090',
};
const TEMPLATE: SetupFix = {
  text: "Say where each broker's JMX exporter or Jolokia agent answers. {host} is filled in for each broker; ID=URL names one.",
  snippet: "--metrics 'http://{host}:7071/metrics'",
};
const EXPORTER: SetupFix = {
  text: "Give --metrics the port and path of the broker's JMX exporter. If it has none, start it with the exporter and Brakelight's docker/jmx-exporter.yml.",
  snippet:
    'KAFKA_OPTS=-javaagent:/opt/jmx_prometheus_javaagent.jar=7071:/opt/brakelight/jmx-exporter.yml',
};

const FIXES: Partial<Record<FailureCode, SetupFix>> = {
  dns: TEMPLATE,
  refused: EXPORTER,
  'rmi-port': EXPORTER,
  'wrong-protocol': EXPORTER,
  'html-page': {
    text: "Give --metrics the exporter's own port and path, which is usually /metrics.",
  },
  'http-status': {
    text: 'Check the path in --metrics, which is usually /metrics, and the log of the exporter or its proxy.',
  },
  redirect: { text: 'Give --metrics the address that answers without a redirect.' },
  timeout: {
    text: 'Check that no firewall drops the connection. If the exporter is just slow, raise the limit in the --config file.',
    snippet: 'limits:\n  requestTimeout: 60s',
  },
  'tls-expected': { text: 'Begin the --metrics address with https://.' },
  'plaintext-expected': { text: 'Begin the --metrics address with http://.' },
  'tls-certificate': {
    text: "Put the endpoint's CA, and a client certificate if it wants one, in the --config file.",
    snippet: 'metricsTls:\n  caFile: ca.pem',
  },
  authentication: {
    text: "Put the endpoint's credentials in the --config file.",
    snippet: 'metricsAuth:\n  username: brakelight\n  password: ${METRICS_PASSWORD}',
  },
  'no-kafka-metrics': {
    text: "Point --metrics at the exporter of a Kafka broker. An exporter with startDelaySeconds shows nothing for that long after the broker's start.",
  },
  'cut-short': {
    text: 'Look for a proxy or gateway that limits the size or the time of replies, and lift that limit. Fetch the page with curl, through it and on the broker, to see where it is cut.',
  },
  frozen: {
    text: `Point --metrics at the exporter itself, or make the cache before it refresh at least every 2 minutes. If there is no cache, the exporter is stuck, and the broker's log may say why.`,
  },
  'wrong-broker': {
    text: "Give each broker's id in --metrics the address of that broker's own exporter, not another's or a load balancer's. Until then nothing is stored for it.",
    snippet: '--metrics 1=http://kafka-1:7071/metrics --metrics 2=http://kafka-2:7071/metrics',
  },
  limit: { text: 'Raise that limit under `limits` in the --config file, or export fewer series.' },
};
FIXES['not-authorized'] = FIXES.authentication;

export const nameOf = ({ nodeId, role }: Pick<NodeScrape, 'nodeId' | 'role'>) =>
  say`${capital(named.node(role, nodeId))} metrics`;

export function describePage({ dialect, exporterVersion }: Scrape): string {
  if (dialect === 'opentelemetry') return `Metrics under ${DIALECT_NAMES[dialect]}.`;
  if (dialect === 'jolokia' || dialect === 'strimzi-reporter') return `${DIALECT_NAMES[dialect]}.`;
  return `JMX exporter${exporterVersion ? ` ${exporterVersion}` : ''} with ${DIALECT_NAMES[dialect]}.`;
}

function scrapedSource(
  scrape: NodeScrape,
  targets: ScrapeTarget[],
  settings: ClusterSettings,
): SourceReport {
  const { nodeId, role, url, durationMs, outcome } = scrape;
  const page = valueOrNull(outcome);
  const source = {
    name: nameOf(scrape),
    address: url,
    node: {
      id: nodeId,
      role,
      dialect: page?.dialect ?? null,
      scrapeMs: Math.round(durationMs),
      bytes: page?.bytes ?? null,
    },
  };
  if (!outcome.ok) {
    const fix = FIXES[outcome.failure.code];
    const { message } = outcome.failure;
    const rules = message.includes(NOTHING_TO_READ)
      ? rulesForEverything(settings.exporterRules)
      : [];
    return { ...source, reached: false, detail: message, fixes: [...(fix ? [fix] : []), ...rules] };
  }
  // By the whole address: a scrape's own has lost its query string.
  const own = targets.find((target) => target.nodeId === nodeId);
  const twin = targets.find((other) => other !== own && other.url === own?.url);
  if (!twin) return { ...source, reached: true, detail: describePage(outcome.value), fixes: [] };
  return {
    ...source,
    reached: false,
    detail: `${upperFirst(twin.role)} ${twin.nodeId} has the same address, so one of them shows the other's figures.`,
    fixes: [
      {
        text: 'Give each broker an address of its own, not that of a load balancer.',
        snippet: '--metrics 1=http://kafka-1:7071/metrics --metrics 2=http://kafka-2:7071/metrics',
      },
    ],
  };
}

const unread = (name: Words, detail: string, ...fixes: SetupFix[]): SourceReport => ({
  name,
  address: '',
  reached: false,
  detail,
  fixes,
});

export function metricsSources(settings: ClusterSettings, poll: RawPoll): SourceReport[] {
  const brokers = valueOrNull(poll.admin?.metadata)?.brokers ?? [];
  const targets = scrapeTargets(settings, brokers);
  const scraped = poll.scrapes.map((scrape) => scrapedSource(scrape, targets, settings));
  if (settings.metrics.length === 0) {
    return [
      unread('Broker metrics', 'No metrics address is configured.', PROMETHEUS, TEMPLATE),
      ...scraped,
    ];
  }
  const pending = poll.pendingNodes.map((nodeId) => {
    const isController = settings.controllerMetrics.some((target) => target.nodeId === nodeId);
    return unread(
      nameOf({ nodeId, role: isController ? 'controller' : 'broker' }),
      'No answer yet.',
    );
  });
  const asked = new Set([...poll.scrapes.map(({ nodeId }) => nodeId), ...poll.pendingNodes]);
  const unasked = brokers
    .filter(({ id }) => !asked.has(id))
    .map(({ id }) =>
      unread(
        nameOf({ nodeId: id, role: 'broker' }),
        'Kafka lists this broker, and no --metrics address has its id.',
        TEMPLATE,
      ),
    );
  const sources = [...scraped, ...pending, ...unasked];
  if (sources.length > 0) return sources;
  return [
    unread(
      'Broker metrics',
      'An address with {host} or {id} needs the list of brokers from Kafka.',
    ),
  ];
}
