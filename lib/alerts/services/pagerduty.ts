import type { AlertMessage } from '@/lib/model/alert';
import { SECOND_MS } from '@/lib/model/time-range';
import type { Post } from './post';
import { evidenceLine, fit, iso, linkText, oneLine, verdictLine } from './wording';

const LONGEST = { summary: 1024, field: 255, line: 2000 };
/** Three such lists stay under the 512 KB of an event, even if JSON doubles every byte. */
const MOST_LINES = 25;

const lines = (texts: string[]) =>
  texts.slice(0, MOST_LINES).map((text) => fit(oneLine(text), LONGEST.line));

function trigger(message: AlertMessage, url: string) {
  const { cluster, finding, effects } = message;
  const { broker, clientId, user, topic } = finding.subject;
  const component = clientId ?? user ?? (broker === undefined ? topic : `broker ${broker}`);
  return {
    event_action: 'trigger',
    payload: {
      summary: fit(oneLine(`${cluster}: ${finding.summary}`), LONGEST.summary),
      source: cluster,
      severity: finding.severity,
      timestamp: iso(finding.since),
      class: finding.kind,
      ...(component && { component: fit(oneLine(component), LONGEST.field) }),
      custom_details: {
        verdict: fit(verdictLine(message), LONGEST.line),
        evidence: lines(finding.evidence.map(evidenceLine)),
        effects: lines(effects),
        advice: lines(finding.advice.map(({ text }) => text)),
      },
    },
    client: 'Brakelight',
    client_url: url,
    links: [{ href: url, text: linkText(message) }],
  };
}

export const pagerDutyPost = (message: AlertMessage, url: string, routingKey: string): Post => ({
  body: {
    routing_key: routingKey,
    // A cluster's name has at most 63 characters, so this is within the 255 allowed.
    dedup_key: `brakelight/${message.cluster}/${message.key}`,
    ...(message.step === 'firing' ? trigger(message, url) : { event_action: 'resolve' }),
  },
  explain: (reply) => (/routing.key/i.test(reply) ? 'the routing key is not valid' : undefined),
  usualPauseMs: 30 * SECOND_MS,
});
