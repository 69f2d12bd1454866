import { summaryOf, type AlertMessage, type Message } from '@/lib/model/alert';
import type { Post } from './post';
import { evidenceLine, fit, headline, linkText, oneLine, period, verdictLine } from './wording';

const LONGEST = { header: 150, section: 3000, line: 600, notification: 1000 };
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

const escaped = (text: string, most: number) =>
  fit(text, most, (character) => ENTITIES[character] ?? character);

/** Slack has no escape for `*`, `_`, `@here` or `:emoji:`, so outside text is never mrkdwn. */
const plain = (text: string, most: number) => ({
  type: 'plain_text',
  text: escaped(text, most),
  emoji: false,
});

const list = (title: string, lines: string[]) =>
  lines.length > 0
    ? [[title, ...lines.map((line) => `• ${fit(oneLine(line), LONGEST.line)}`)].join('\n')]
    : [];

function alertSections(message: AlertMessage): string[] {
  const { step, finding, effects } = message;
  const advice = step === 'firing' ? finding.advice.slice(0, 2).map(({ text }) => text) : [];
  return [
    `${period(message)}\n${oneLine(finding.summary)}`,
    verdictLine(message),
    ...list('Evidence', finding.evidence.map(evidenceLine)),
    ...list('With it', effects),
    ...list('What to do', advice),
  ];
}

export function slackPost(message: Message, url: string): Post {
  const isReview = message.step === 'review';
  const summary = oneLine(summaryOf(message));
  const sections = isReview
    ? [summary, ...list('Actions', message.actions)]
    : alertSections(message);
  const link = `<${escaped(url, LONGEST.section)}|${linkText(message)}>`;
  return {
    body: {
      text: escaped(`${headline(message)}: ${summary}`, LONGEST.notification),
      mrkdwn: false,
      unfurl_links: false,
      blocks: [
        { type: 'header', text: plain(headline(message), LONGEST.header) },
        ...sections.map((text) => ({ type: 'section', text: plain(text, LONGEST.section) })),
        { type: 'section', text: { type: 'mrkdwn', text: link, verbatim: true } },
      ],
    },
    // Its errors are single words, such as channel_is_archived.
    explain: (reply) => /^[a-z]+(_[a-z]+){1,5}$/.exec(reply.trim())?.[0],
  };
}
