import type { AlertMessage, Message } from '@/lib/model/alert';
import type { Destination, HttpEndpoint } from '@/lib/model/alert-route';
import { SECOND_MS } from '@/lib/model/time-range';
import { alertmanagerPost, alertsEndpoint } from './alertmanager';
import { pagerDutyPosts } from './pagerduty';
import type { Post } from './post';
import type { Attempt, SendResult } from './result';
import { slackPost } from './slack';
import { webhookPost } from './webhook';

export const SEND_TIMEOUT_MS = 10 * SECOND_MS;

/** Slack takes a message a second on one webhook, and PagerDuty 120 a minute on one key. */
export const SPACING_MS: Record<Destination['type'], number> = {
  slack: SECOND_MS,
  pagerduty: SECOND_MS / 2,
  alertmanager: 0,
  email: 0,
  webhook: 0,
};

/** Loaded at the first message, as the mailer is, to keep a quiet collector small. */
const post = async (endpoint: HttpEndpoint, what: Post, attempt: Attempt) =>
  (await import('./post')).post(endpoint, what, attempt);

/** Stops at the first that fails. All are sent again then, so each must be harmless to repeat. */
async function postAll(
  endpoint: HttpEndpoint,
  posts: Post[],
  attempt: Attempt,
): Promise<SendResult> {
  for (const each of posts) {
    const result = await post(endpoint, each, attempt);
    if (result.outcome !== 'sent') return result;
  }
  return { outcome: 'sent', problem: null };
}

const FIRST_TRY: Attempt = { timeoutMs: SEND_TIMEOUT_MS, mayStart: () => true };

const takesNoReview = (service: string): SendResult => ({
  outcome: 'refused',
  problem: `The route now leads to ${service}, which takes no review.`,
});

export const repeatToAlertmanager = (
  endpoint: HttpEndpoint,
  messages: AlertMessage[],
  publicUrl: string,
): Promise<SendResult> =>
  post(alertsEndpoint(endpoint), alertmanagerPost(messages, publicUrl), FIRST_TRY);

export async function send(
  destination: Destination,
  message: Message,
  { publicUrl, ...limits }: { publicUrl: string } & Partial<Attempt>,
): Promise<SendResult> {
  const url = publicUrl + message.path;
  const attempt = { ...FIRST_TRY, ...limits };
  switch (destination.type) {
    case 'webhook':
      return post(destination, webhookPost(message, url), attempt);
    case 'slack':
      return post(destination, slackPost(message, url), attempt);
    case 'pagerduty':
      if (message.step === 'review') return takesNoReview('PagerDuty');
      return postAll(destination, pagerDutyPosts(message, url, destination.routingKey), attempt);
    case 'alertmanager':
      if (message.step === 'review') return takesNoReview('Alertmanager');
      return post(alertsEndpoint(destination), alertmanagerPost([message], publicUrl), attempt);
    case 'email':
      return (await import('./email')).sendEmail(destination, message, url, attempt);
  }
}
