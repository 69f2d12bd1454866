import type { Environment } from './file/interpolate';

interface Flag {
  /** The config key that it sets, if that has another name. */
  key?: string;
  flag: string | null;
  env: string;
  help: string;
}

/** By the config key that each sets. */
export const FLAGS = {
  prometheus: {
    key: 'prometheus.url',
    flag: '--prometheus <url>',
    env: 'BRAKELIGHT_PROMETHEUS',
    help: "A Prometheus, Thanos, Mimir or VictoriaMetrics that has the brokers' metrics",
  },
  selector: {
    key: 'prometheus.selector',
    flag: '--selector <matchers>',
    env: 'BRAKELIGHT_SELECTOR',
    help: `Which of its series are this cluster's, such as '{job="kafka"}', if it holds several`,
  },
  brokerLabel: {
    key: 'prometheus.brokerLabel',
    flag: '--broker-label <name>',
    env: 'BRAKELIGHT_BROKER_LABEL',
    help: 'The label that names the broker, if that is not found',
  },
  backfill: {
    key: 'prometheus.backfill',
    flag: '--backfill <duration>',
    env: 'BRAKELIGHT_BACKFILL',
    help: 'How much history to read from it on the first start: 14d by default, 0 for none',
  },
  prometheusTenant: {
    key: 'prometheus.tenant',
    flag: '--prometheus-tenant <name>',
    env: 'BRAKELIGHT_PROMETHEUS_TENANT',
    help: 'Its tenant, sent as X-Scope-OrgID',
  },
  prometheusCa: {
    key: 'prometheus.tls.caFile',
    flag: '--prometheus-ca <file>',
    env: 'BRAKELIGHT_PROMETHEUS_CA',
    help: 'The CA that signed its certificate, as PEM',
  },
  prometheusCert: {
    key: 'prometheus.tls.certFile',
    flag: '--prometheus-cert <file>',
    env: 'BRAKELIGHT_PROMETHEUS_CERT',
    help: 'A client certificate for it, as PEM',
  },
  prometheusKey: {
    key: 'prometheus.tls.keyFile',
    flag: '--prometheus-key <file>',
    env: 'BRAKELIGHT_PROMETHEUS_KEY',
    help: "That certificate's private key, as PEM",
  },
  prometheusTokenFile: {
    key: 'prometheus.auth.bearerTokenFile',
    flag: '--prometheus-token-file <file>',
    env: 'BRAKELIGHT_PROMETHEUS_TOKEN_FILE',
    help: 'A file that holds a bearer token for it',
  },
  bootstrap: {
    flag: '--bootstrap <list>',
    env: 'BRAKELIGHT_BOOTSTRAP',
    help: 'Kafka brokers, as host:port,…',
  },
  metrics: {
    flag: '--metrics <spec>',
    env: 'BRAKELIGHT_METRICS',
    help: 'ID=URL for one broker, or a URL with {host} and {id} for all; repeatable',
  },
  exporterRules: {
    flag: '--exporter-rules <file>',
    env: 'BRAKELIGHT_EXPORTER_RULES',
    help: "The rule file that the brokers' JMX exporters run",
  },
  commandConfig: {
    key: 'clientProperties',
    flag: '--command-config <file>',
    env: 'BRAKELIGHT_COMMAND_CONFIG',
    help: "TLS and SASL settings, in the properties file that Kafka's own tools take",
  },
  name: { flag: '--name <name>', env: 'BRAKELIGHT_NAME', help: "The cluster's name in URLs" },
  interval: {
    flag: '--interval <duration>',
    env: 'BRAKELIGHT_INTERVAL',
    help: 'Time between polls, 1s at the least',
  },
  quotaTool: {
    flag: '--quota-tool <tool>',
    env: 'BRAKELIGHT_QUOTA_TOOL',
    help: 'What manages the quotas: shell, terraform or strimzi',
  },
  config: { flag: '--config <file>', env: 'BRAKELIGHT_CONFIG', help: 'The YAML config file' },
  host: { flag: '--host <address>', env: 'BRAKELIGHT_HOST', help: 'Where the web server listens' },
  port: { flag: '--port <port>', env: 'PORT', help: "The web server's port" },
  publicUrl: {
    flag: '--public-url <url>',
    env: 'BRAKELIGHT_PUBLIC_URL',
    help: 'The address at which people reach Brakelight',
  },
  dataDir: {
    flag: '--data-dir <dir>',
    env: 'BRAKELIGHT_DATA_DIR',
    help: "The embedded database's folder",
  },
  // These have no flag: other users of the machine can read a process's flags.
  prometheusToken: {
    key: 'prometheus.auth.bearerToken',
    flag: null,
    env: 'BRAKELIGHT_PROMETHEUS_TOKEN',
    help: 'A bearer token for Prometheus',
  },
  prometheusUsername: {
    key: 'prometheus.auth.username',
    flag: null,
    env: 'BRAKELIGHT_PROMETHEUS_USERNAME',
    help: 'The user name for basic auth to Prometheus',
  },
  prometheusPassword: {
    key: 'prometheus.auth.password',
    flag: null,
    env: 'BRAKELIGHT_PROMETHEUS_PASSWORD',
    help: 'Its password',
  },
  databaseUrl: { flag: null, env: 'DATABASE_URL', help: 'A PostgreSQL server to use instead' },
  password: { flag: null, env: 'BRAKELIGHT_PASSWORD', help: 'A password for signing in' },
  logFormat: { flag: '--log-format <format>', env: 'BRAKELIGHT_LOG_FORMAT', help: 'text or json' },
} satisfies Record<string, Flag>;

export type FlagKey = keyof typeof FLAGS;
export type FlagValues = Partial<Record<FlagKey, string>>;

export const configKeyOf = (key: FlagKey): string => (FLAGS[key] as Flag).key ?? key;

/** Those that set a key of a cluster's `prometheus` section. */
export const PROMETHEUS_FLAGS = (Object.keys(FLAGS) as FlagKey[]).filter((key) =>
  configKeyOf(key).startsWith('prometheus.'),
);

export const CLUSTER_FLAGS: FlagKey[] = [
  ...PROMETHEUS_FLAGS,
  'bootstrap',
  'metrics',
  'exporterRules',
  'commandConfig',
  'name',
  'interval',
  'quotaTool',
];

export interface Given {
  value: string;
  /** The flag or variable that it came from. */
  origin: string;
}

/** A flag beats its variable. An empty variable counts as not set. */
export function given(key: FlagKey, flags: FlagValues, env: Environment): Given | undefined {
  const { flag, env: variable } = FLAGS[key];
  const fromFlag = flags[key];
  if (flag && fromFlag !== undefined) return { value: fromFlag, origin: flag.replace(/ .*/, '') };
  const fromEnv = env[variable]?.trim();
  return fromEnv ? { value: fromEnv, origin: variable } : undefined;
}
