import { summaryOf, type AlertMessage, type Message } from '@/lib/model/alert';
import type { Post } from './post';
import {
  adviceLines,
  evidenceLine,
  fit,
  headline,
  linkText,
  missedLines,
  oneLine,
  period,
  verdictLine,
} from './wording';

const LONGEST = { header: 150, section: 3000, line: 600, advice: 2400, notification: 1000 };
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

const escape = (text: string) => text.replace(/[&<>]/g, (sign) => ENTITIES[sign] ?? sign);
const escaped = (text: string, most: number) => fit(text, most, escape);

/** Slack has no escape for `*`, `_`, `@here` or `:emoji:`, so outside text is never mrkdwn. */
const plain = (text: string) => ({ type: 'plain_text', text, emoji: false });

const list = (title: string, lines: string[]) =>
  lines.length > 0
    ? [[title, ...lines.map((line) => `• ${fit(oneLine(line), LONGEST.line)}`)].join('\n')]
    : [];

function alertSections(message: AlertMessage): string[] {
  const { finding, effects } = message;
  return [
    `${period(message)}\n${oneLine(finding.summary)}`,
    verdictLine(message),
    ...list('Evidence', finding.evidence.map(evidenceLine)),
    ...list('With it', effects),
  ];
}

/** A section each, already escaped, so that no cut falls inside a command. */
const adviceSections = (message: AlertMessage) =>
  adviceLines(message, LONGEST.advice, escape)
    .slice(0, 2)
    .map((text, index) => `${index === 0 ? 'What to do\n' : ''}• ${text}`);

export function slackPost(message: Message, url: string): Post {
  const summary = oneLine(summaryOf(message));
  const sections =
    'finding' in message
      ? alertSections(message)
      : [
          summary,
          ...(message.step === 'review'
            ? list('Actions', message.actions)
            : list('Incidents', missedLines(message))),
        ];
  const texts = [
    ...sections.map((text) => escaped(text, LONGEST.section)),
    ...('finding' in message ? adviceSections(message) : []),
  ];
  const link = `<${escaped(url, LONGEST.section)}|${linkText(message)}>`;
  return {
    body: {
      text: escaped(`${headline(message)}: ${summary}`, LONGEST.notification),
      mrkdwn: false,
      unfurl_links: false,
      blocks: [
        { type: 'header', text: plain(escaped(headline(message), LONGEST.header)) },
        ...texts.map((text) => ({ type: 'section', text: plain(text) })),
        { type: 'section', text: { type: 'mrkdwn', text: link, verbatim: true } },
      ],
    },
    // Its errors are single words, such as channel_is_archived.
    explain: (reply) => /^[a-z]+(_[a-z]+){1,5}$/.exec(reply.trim())?.[0],
  };
}
