import { pick } from 'es-toolkit';
import type { AlertMessage, Message } from '@/lib/model/alert';
import type { Post } from './post';
import { iso, messageId } from './wording';

function alertBody(message: AlertMessage, url: string) {
  const { step: status, cluster, key, finding, verdict, verdictSummary, effects } = message;
  const until = finding.until === null ? null : iso(finding.until);
  return {
    status,
    cluster,
    incidentId: key,
    finding: { ...finding, since: iso(finding.since), until, effects },
    url,
    verdict,
    summary: verdictSummary,
    team: message.team,
    unwatched: message.unwatched,
  };
}

function bodyOf(message: Message, url: string) {
  if ('finding' in message) return alertBody(message, url);
  const { step: status, cluster, summary } = message;
  if (message.step === 'review') {
    return { status, cluster, summary, actions: message.actions, markdown: message.markdown, url };
  }
  const site = url.slice(0, -message.path.length);
  const incidents = message.incidents.map((one) =>
    pick(alertBody(one, site + one.path), ['incidentId', 'finding', 'url']),
  );
  return { status, cluster, summary, incidents, url };
}

export const webhookPost = (message: Message, url: string): Post => ({
  body: bodyOf(message, url),
  headers: { 'idempotency-key': messageId(message) },
});
