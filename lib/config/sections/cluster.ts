import { z } from 'zod';
import type { ClusterSettings, KafkaConnection, MetricsTarget } from '@/lib/model/cluster-settings';
import { QUOTA_TOOLS } from '@/lib/model/quota';
import { readClientProperties } from '../client-properties/client-properties';
import { exporterRulesForm } from '../exporter-rules/exporter-rules';
import { parseBootstrap, parseMetrics } from '../forms/addresses';
import type { FileForms } from '../forms/file-forms';
import { checked, commaList, listForm, quoted, Refusal, textForm } from '../forms/form';
import { durationForm, linkSpeedForm } from '../forms/quantities';
import { limitsSection } from './limits';
import { metricsAuthOf, metricsAuthSection, withoutCredentials } from './metrics-auth';
import { prometheusSection } from './prometheus';
import { saslSection } from './sasl';
import { thresholdsSection } from './thresholds';
import { tlsSection } from './tls';

export const DEFAULT_NAME = 'default';
const DEFAULT_INTERVAL_MS = 10_000;

export const nameForm = textForm((name) => {
  if (/^[A-Za-z0-9][\w.-]{0,62}$/.test(name)) return name;
  throw new Refusal(
    `${quoted(name)} cannot stand in a URL. Use up to 63 letters, digits, dots, dashes and underscores, starting with a letter or digit.`,
  );
});

export const quotaToolForm = textForm((text) => {
  const tool = QUOTA_TOOLS.find((one) => one === text.toLowerCase());
  if (tool) return tool;
  throw new Refusal(`${quoted(text)} is not a quota tool. Use shell, terraform or strimzi.`);
});

export const intervalForm = durationForm('1s', '1h');

function distinctTargets(targets: MetricsTarget[]): MetricsTarget[] {
  const distinct = [...new Map(targets.map((each) => [JSON.stringify(each), each])).values()];
  const ids = distinct.flatMap(({ nodeId }) => nodeId ?? []);
  const twice = ids.find((id, index) => ids.indexOf(id) < index);
  if (twice !== undefined) throw new Refusal(`Node ${twice} has two different addresses.`);
  if (distinct.length - ids.length > 1) {
    throw new Refusal('Give one address with {host} or {id}, and ID=URL for each exception.');
  }
  const urls = distinct.map(({ url }) => url);
  const shared = urls.find((url, index) => urls.indexOf(url) < index);
  if (shared) throw new Refusal(`${quoted(shared)} is given for two nodes. Each has its own.`);
  return distinct;
}

const targetsForm = listForm(textForm(parseMetrics)).transform(checked(distinctTargets));

const clusterKeys = (forms: FileForms) =>
  z.strictObject({
    name: nameForm.prefault(DEFAULT_NAME).describe("The cluster's name in URLs."),
    bootstrap: listForm(textForm(parseBootstrap))
      .optional()
      .describe('`host:port,…`. Without it there are no ISR members, quota limits or offsets.'),
    metrics: targetsForm
      .optional()
      .describe(
        '`ID=URL` for one broker, or a URL with `{host}` and `{id}` for each that is discovered. A path that ends in `/jolokia` is read as Jolokia.',
      ),
    controllerMetrics: targetsForm
      .optional()
      .describe('`ID=URL` for each controller. Adds mutation throttling and offline partitions.'),
    exporterRules: exporterRulesForm(forms)
      .optional()
      .describe(
        "The rule file that the brokers' JMX exporters run, or a ConfigMap that holds it. Needed only where names and `HELP` lines leave doubt.",
      ),
    interval: intervalForm
      .optional()
      .describe('Time between polls. If not set it is 10 s, and stretches for a costly exporter.'),
    linkSpeed: linkSpeedForm
      .optional()
      .describe("Speed of each broker's network link in one direction, such as `10Gbit`."),
    quotaTool: quotaToolForm
      .optional()
      .describe(
        'What manages the quotas, and so the form of advice on them: `shell` (the default), `terraform` or `strimzi`.',
      ),
    expected: z
      .strictObject({
        clients: commaList.optional().describe('Client ids or users. `*` matches any text.'),
        topics: commaList.optional().describe('Topic names. `*` matches any text.'),
        groups: commaList.optional().describe('Consumer groups. `*` matches any text.'),
      })
      .optional()
      .describe('Listed, but they open no incident and sway the verdict only when asked about.'),
    clientProperties: forms.path
      .optional()
      .describe(
        "The properties file that Kafka's own tools take. It stands in for whichever of `bootstrap`, `tls` and `sasl` is not set.",
      ),
    tls: tlsSection(forms).optional().describe('TLS to Kafka: `true`, or these keys.'),
    sasl: saslSection(forms).optional().describe('Signing in to Kafka.'),
    metricsTls: tlsSection(forms).optional().describe('For `https://` metrics endpoints.'),
    metricsAuth: metricsAuthSection(forms).optional().describe('Signing in to metrics endpoints.'),
    prometheus: prometheusSection(forms)
      .optional()
      .describe(
        "A Prometheus-compatible query API that has the brokers' metrics: its URL, or these keys. With `metrics` too, it gives only the past.",
      ),
    thresholds: thresholdsSection.prefault({}).describe('When a condition becomes a finding.'),
    limits: limitsSection
      .prefault({})
      .describe('Past a limit, a scrape is refused with its reason.'),
  });

type ClusterKeys = z.output<ReturnType<typeof clusterKeys>>;

function kafkaConnection(cluster: ClusterKeys, forms: FileForms): KafkaConnection | null {
  const { bootstrap = [], clientProperties } = cluster;
  const addresses = [...new Set(bootstrap.map(({ address }) => address))];
  let { tls, sasl } = cluster as Partial<KafkaConnection>;
  if (clientProperties) {
    const given = { bootstrap: cluster.bootstrap && addresses, tls, sasl };
    const read = readClientProperties(clientProperties, given, forms);
    if (bootstrap.length === 0) return read;
    [tls, sasl] = [read.tls ?? tls, read.sasl];
  }
  if (bootstrap.length === 0) return null;
  if (!sasl && bootstrap.some((address) => address.sasl)) {
    throw new Refusal(
      'A SASL listener needs a sasl section in the config file, or --command-config.',
      ['bootstrap'],
    );
  }
  const impliesTls = sasl?.mechanism === 'aws-msk-iam' || bootstrap.some((address) => address.tls);
  return {
    bootstrap: addresses,
    tls: tls === undefined && impliesTls ? { verify: true } : (tls ?? null),
    sasl: sasl ?? null,
  };
}

const withoutSources = ({ expected, ...cluster }: ClusterKeys): ClusterSettings => ({
  name: cluster.name,
  kafka: null,
  metrics: [],
  controllerMetrics: [],
  metricsAccess: { tls: null, basicAuth: null, bearerToken: null },
  fileProblem: null,
  intervalMs: cluster.interval ?? DEFAULT_INTERVAL_MS,
  intervalIsFixed: cluster.interval !== undefined,
  limits: cluster.limits,
  diagnosis: {
    expected: {
      clients: expected?.clients ?? [],
      topics: expected?.topics ?? [],
      groups: expected?.groups,
    },
    linkBytesPerSec: cluster.linkSpeed ?? null,
    quotaTool: cluster.quotaTool,
    thresholds: cluster.thresholds,
  },
});

function toSettings(cluster: ClusterKeys, forms: FileForms): ClusterSettings {
  const { metrics = [], controllerMetrics = [], prometheus } = cluster;
  const kafka = kafkaConnection(cluster, forms);
  if (!kafka && !prometheus && metrics.length === 0) {
    throw new Refusal('Give at least one of prometheus, bootstrap and metrics.');
  }
  if (!kafka && metrics.some(({ nodeId }) => nodeId === null)) {
    throw new Refusal(
      '{host} and {id} are filled in from the brokers that bootstrap finds. Add bootstrap, or list each broker as ID=URL.',
      ['metrics'],
    );
  }
  if (controllerMetrics.some(({ nodeId }) => nodeId === null)) {
    throw new Refusal('Controllers are not discovered. List each as ID=URL.', [
      'controllerMetrics',
    ]);
  }
  const auth = metricsAuthOf([...metrics, ...controllerMetrics], cluster.metricsAuth);
  if (auth.basicAuth) forms.keep(auth.basicAuth.password);
  return {
    ...withoutSources(cluster),
    kafka,
    exporterRules: cluster.exporterRules,
    metrics: metrics.map(withoutCredentials),
    controllerMetrics: controllerMetrics.map(withoutCredentials),
    metricsAccess: { tls: cluster.metricsTls ?? null, ...auth },
    prometheus,
  };
}

export const clusterSection = (forms: FileForms) =>
  clusterKeys(forms).transform(checked((cluster) => toSettings(cluster, forms)));

/** The keys that name files. */
export const ACCESS_KEYS = [
  'clientProperties',
  'exporterRules',
  'tls',
  'sasl',
  'metricsTls',
  'metricsAuth',
  'prometheus',
];

/** For the other keys of a cluster that waits for a file. It has no source until then. */
export const waitingClusterSection = (forms: FileForms) =>
  clusterKeys(forms).transform(withoutSources);
