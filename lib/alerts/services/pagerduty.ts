import type { AlertMessage, Message, SummaryMessage } from '@/lib/model/alert';
import { SECOND_MS } from '@/lib/model/time-range';
import type { Post } from './post';
import {
  adviceLines,
  evidenceLine,
  fit,
  iso,
  linkText,
  missedLines,
  oneLine,
  period,
  verdictLine,
} from './wording';

const LONGEST = { summary: 1024, field: 255, line: 2000 };
/** Three such lists stay under the 512 KB of an event, even if JSON doubles every byte. */
const MOST_LINES = 25;

const lines = (texts: string[]) =>
  texts.slice(0, MOST_LINES).map((text) => fit(oneLine(text), LONGEST.line));

const linksTo = (message: Message, url: string) => ({
  client: 'Brakelight',
  client_url: url,
  links: [{ href: url, text: linkText(message) }],
});

function trigger(message: AlertMessage, url: string) {
  const { cluster, finding, effects } = message;
  const { broker, clientId, user, topic, group } = finding.subject;
  const component =
    group ?? clientId ?? user ?? (broker === undefined ? topic : `broker ${broker}`);
  return {
    event_action: 'trigger',
    payload: {
      summary: fit(oneLine(`${cluster}: ${finding.summary}`), LONGEST.summary),
      source: cluster,
      severity: finding.severity,
      timestamp: iso(finding.since),
      class: finding.kind,
      group: message.team,
      ...(component && { component: fit(oneLine(component), LONGEST.field) }),
      custom_details: {
        verdict: fit(verdictLine(message), LONGEST.line),
        when: fit(period(message), LONGEST.line),
        evidence: lines(finding.evidence.map(evidenceLine)),
        effects: lines(effects),
        advice: adviceLines(message, LONGEST.line).slice(0, MOST_LINES),
      },
    },
    ...linksTo(message, url),
  };
}

const summaryTrigger = (message: SummaryMessage, url: string) => ({
  event_action: 'trigger',
  payload: {
    summary: `${message.cluster}: ${message.summary}`,
    source: message.cluster,
    // They are over, so nobody is woken.
    severity: 'warning',
    custom_details: { incidents: lines(missedLines(message)) },
  },
  ...linksTo(message, url),
});

/**
 * A further trigger on an open key only adds to that alert's log, and pages nobody who has
 * acknowledged it. So a rise in severity has a key of its own, and its resolution resolves both.
 */
export function pagerDutyPosts(
  message: AlertMessage | SummaryMessage,
  url: string,
  routingKey: string,
): Post[] {
  // A cluster's name has at most 63 characters, so this is within the 255 allowed.
  const key = `brakelight/${message.cluster}/${message.key}`;
  const post = (dedupKey: string, event: object): Post => ({
    body: { routing_key: routingKey, dedup_key: dedupKey, ...event },
    explain: (reply) => (/routing.key/i.test(reply) ? 'the routing key is not valid' : undefined),
    usualPauseMs: 30 * SECOND_MS,
  });
  if (message.step === 'summary') return [post(key, summaryTrigger(message, url))];
  const risen = `${key}/critical`;
  if (message.step === 'firing') return [post(message.rose ? risen : key, trigger(message, url))];
  return (message.rose ? [key, risen] : [key]).map((each) =>
    post(each, { event_action: 'resolve' }),
  );
}
