import { pascalCase } from 'es-toolkit';
import { toldAsOf, type AlertMessage, type SummaryMessage } from '@/lib/model/alert';
import type { HttpEndpoint } from '@/lib/model/alert-route';
import { DAY_MS, MINUTE_MS } from '@/lib/model/time-range';
import type { Post } from './post';
import {
  adviceLines,
  evidenceLine,
  fit,
  iso,
  missedLines,
  oneLine,
  period,
  verdictLine,
} from './wording';

const LONGEST_LINE = 2000;
const MOST_LINES = 25;
/** Alertmanager announces an alert that has run out as resolved, so Brakelight's own outage must not end one. */
const LASTS_MS = DAY_MS;
/** What nobody will resolve must still outlast `group_wait`, or nobody hears of it. */
const NOTICE_MS = 5 * MINUTE_MS;

/** It takes the address of Alertmanager's page as well as that of its API. */
export function alertsEndpoint(endpoint: HttpEndpoint): HttpEndpoint {
  const url = new URL(endpoint.url);
  url.pathname = `${url.pathname.replace(/(\/api\/v[12](\/alerts)?)?\/*$/, '')}/api/v2/alerts`;
  url.hash = '';
  return { ...endpoint, url: url.href };
}

const lines = (texts: string[]) =>
  texts
    .slice(0, MOST_LINES)
    .map((text) => fit(oneLine(text), LONGEST_LINE))
    .join('\n');

const labelsOf = ({ cluster, key }: AlertMessage | SummaryMessage, kind: string) => ({
  alertname: `Brakelight${pascalCase(kind)}`,
  cluster,
  kind,
  // Without it, the end of one incident would resolve another of its kind.
  incident: key,
});

function endOf({ finding: { kind, since, until } }: AlertMessage, now: number): number {
  if (kind === 'trial') return now + NOTICE_MS;
  return Math.max(since, until ?? now + LASTS_MS);
}

/** Labels are an alert's identity, so one that has risen is two alerts, which end together. */
const alertsOf = (message: AlertMessage, now: number) =>
  toldAsOf(message).map(({ kind, severity, team }) => ({
    labels: { ...labelsOf(message, kind), severity, team },
    annotations: {
      summary: lines([message.finding.summary]),
      description: lines([period(message), verdictLine(message), ...message.effects]),
      evidence: lines(message.finding.evidence.map(evidenceLine)),
      advice: adviceLines(message, LONGEST_LINE).slice(0, MOST_LINES).join('\n'),
    },
    startsAt: iso(message.finding.since),
    endsAt: iso(endOf(message, now)),
  }));

const summaryAlert = (message: SummaryMessage, now: number) => ({
  labels: { ...labelsOf(message, 'missed-incidents'), severity: 'warning' },
  annotations: { summary: message.summary, description: lines(missedLines(message)) },
  startsAt: iso(now),
  endsAt: iso(now + NOTICE_MS),
});

export const alertmanagerPost = (
  messages: (AlertMessage | SummaryMessage)[],
  publicUrl: string,
  now = Date.now(),
): Post => ({
  body: messages.flatMap((message) =>
    (message.step === 'summary' ? [summaryAlert(message, now)] : alertsOf(message, now)).map(
      (alert) => ({ ...alert, generatorURL: publicUrl + message.path }),
    ),
  ),
});
