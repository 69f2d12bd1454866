import type { FindingKind, Severity } from './finding';

export const SIGHT_LOST = 'sight-lost';
export type AlertKind = FindingKind | typeof SIGHT_LOST;

export interface HttpEndpoint {
  url: string;
  headers: Record<string, string>;
  proxy?: string;
}

export interface SmtpSettings {
  host: string;
  port: number;
  security: 'tls' | 'starttls' | 'optional' | 'none';
  ca: string | undefined;
  /** What we call ourselves in EHLO. */
  helloName?: string;
  login: { username: string; password: string } | null;
}

/** Holds secrets: it is never stored, logged or shown. */
export type Destination =
  | ({ type: 'webhook' | 'slack' | 'alertmanager' } & HttpEndpoint)
  | ({ type: 'pagerduty'; routingKey: string } & HttpEndpoint)
  | { type: 'email'; from: string; to: string[]; smtp: SmtpSettings };

export interface ReviewSchedule {
  cron: string;
  timeZone: string;
  /** The route takes no alerts. */
  only: boolean;
}

export interface AlertRoute {
  /** Stands for the destination in the database, in logs and on pages. */
  name: string;
  destination: Destination;
  /** A filter that is null lets everything through. */
  clusters: string[] | null;
  kinds: AlertKind[] | null;
  clients: string[] | null;
  /** By their exact names. The route hears only what their members may see. */
  teams: string[] | null;
  leastSeverity: Severity;
  afterMs: number;
  review: ReviewSchedule | null;
}
