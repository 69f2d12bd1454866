import type { LabelMatcher } from './label-matcher';
import type { QuotaTool } from './quota';
import type { ExporterRules } from './exporter-rules';
import type { Thresholds } from './thresholds';
import { DAY_MS, HOUR_MS } from './time-range';

/** Certificates and keys are PEM text. */
export interface TlsSettings {
  ca?: string;
  cert?: string;
  key?: string;
  passphrase?: string;
  serverName?: string;
  verify: boolean;
  /** Checks who signed the certificate, but not whom it is for. */
  anyName?: boolean;
}

export type SaslSettings =
  | { mechanism: 'plain' | 'scram-sha-256' | 'scram-sha-512'; username: string; password: string }
  | {
      mechanism: 'oauthbearer';
      tokenUrl: string;
      clientId: string;
      clientSecret: string;
      scope?: string;
      extensions?: Record<string, string>;
      /** For a token endpoint behind a private CA. */
      tokenCa?: string;
    }
  | {
      mechanism: 'aws-msk-iam';
      region: string;
      profile?: string;
      roleArn?: string;
      sessionName?: string;
    };

export interface KafkaConnection {
  /** `host:port`, with an IPv6 host in brackets. */
  bootstrap: string[];
  tls: TlsSettings | null;
  sasl: SaslSettings | null;
}

export interface MetricsTarget {
  /** Null where `url` holds `{host}` or `{id}`, filled in for each discovered broker. */
  nodeId: number | null;
  url: string;
}

export interface MetricsAccess {
  tls: TlsSettings | null;
  basicAuth: { username: string; password: string } | null;
  bearerToken: string | null;
}

export interface PrometheusSettings {
  /** With any path prefix, and without credentials, so that it can be shown. */
  url: string;
  selector: LabelMatcher[];
  brokerLabel: string | null;
  /** 0 for none. */
  backfillMs: number;
  /** `search` is the query of the address as it was given, which may hold a token. */
  access: MetricsAccess & { headers: Record<string, string>; search: string };
}

export interface Limits {
  /** After decompression. */
  scrapeBytes: number;
  lineBytes: number;
  /** Lines of any kind on one page. */
  seriesPerBroker: number;
  /** Past this many, quiet clients are grouped; throttled ones are always kept. */
  clientSeriesPerBroker: number;
  requestTimeoutMs: number;
}

export const DEFAULT_LIMITS: Limits = {
  scrapeBytes: 256 * 2 ** 20,
  lineBytes: 256 * 2 ** 10,
  seriesPerBroker: 2_000_000,
  clientSeriesPerBroker: 5_000,
  requestTimeoutMs: 30_000,
};

/** Patterns, in which `*` matches any text. */
export interface Expected {
  clients: string[];
  topics: string[];
  groups?: string[];
}

/** What the diagnosis needs to know. It holds no secret, so it is stored for the pages. */
export interface DiagnosisSettings {
  expected: Expected;
  /** Speed of each broker's link, in one direction. */
  linkBytesPerSec: number | null;
  /** Absent where the config names none, which gives shell commands. */
  quotaTool?: QuotaTool;
  thresholds: Thresholds;
}

/** `kafka`, `metricsAccess` and `prometheus` are replaced in place when a file that they came from changes. */
export interface ClusterSettings {
  name: string;
  kafka: KafkaConnection | null;
  metrics: MetricsTarget[];
  controllerMetrics: MetricsTarget[];
  metricsAccess: MetricsAccess;
  exporterRules?: ExporterRules;
  /** Gives the past, and the present too unless there are `metrics`. */
  prometheus?: PrometheusSettings;
  intervalMs: number;
  /** The user set the interval, so it never stretches. */
  intervalIsFixed: boolean;
  limits: Limits;
  diagnosis: DiagnosisSettings;
  /** Why one of its files cannot be used now. What was read from them before stays in use. */
  fileProblem?: string | null;
}

/** Prometheus gives the present too. */
export const readsPrometheusLive = ({ prometheus, metrics }: Partial<ClusterSettings>): boolean =>
  prometheus !== undefined && !metrics?.length;

/** Its files have not been usable since the start, so it has no source yet. */
export const waitsForFile = ({
  fileProblem,
  kafka,
  metrics,
  prometheus,
}: ClusterSettings): boolean =>
  Boolean(fileProblem) && !kafka && !prometheus && metrics.length === 0;

export interface Retention {
  pollsMs: number;
  fiveMinuteMs: number;
  hourlyMs: number;
}

export const DEFAULT_RETENTION: Retention = {
  pollsMs: 48 * HOUR_MS,
  fiveMinuteMs: 35 * DAY_MS,
  hourlyMs: 397 * DAY_MS,
};
