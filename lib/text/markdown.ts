import type { Advice } from '@/lib/model/finding';
import type { Words } from '@/lib/model/words';
import { plainText } from './plain-text';

/** Control characters, line breaks and the marks that reverse the direction of text. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu;
const MARKUP = /[\\`*[\]<>|~$&#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
/** Renderers turn these into links, mentions or emoji even when escaped, but never inside code. */
const LINKED_BY_RENDERERS = /:\/\/|www\.|@|#\d|:[a-z_+-]+:/i;
const WORD_OR_CHARACTER = /[^\s|`\\]+|./gu;

/** Outside text as one line that renders as itself in a paragraph, heading, list item or table cell. */
export function markdownText(text: Words): string {
  return plainText(text)
    .replace(UNPRINTABLE, ' ')
    .trim()
    .replace(WORD_OR_CHARACTER, (word) =>
      LINKED_BY_RENDERERS.test(word) ? `\`${word}\`` : word.replace(MARKUP, '\\$&'),
    )
    .replace(/^[-+=]/, '\\$&')
    .replace(/^(\d+)([.)])(?=\s|$)/, '$1\\$2');
}

/** A fenced block that nothing inside it can close. */
export function markdownCode(code: string, language = ''): string {
  const longestRun = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}

export function markdownLink(text: Words, url: string): string {
  const destination = url.replace(/[\s<>\\|]/g, encodeURIComponent);
  return `[${markdownText(text)}](<${destination}>)`;
}

/** Every item is escaped. */
export const markdownList = (items: readonly Words[]): string =>
  items.map((item) => `- ${markdownText(item)}`).join('\n');

/** Every cell is escaped. */
export function markdownTable(
  headers: readonly Words[],
  rows: readonly (readonly Words[])[],
): string {
  const line = (cells: readonly string[]) => `| ${cells.join(' | ')} |`;
  return [
    line(headers.map(markdownText)),
    line(headers.map(() => '---')),
    ...rows.map((row) => line(row.map(markdownText))),
  ].join('\n');
}

export const markdownAdvice = ({ text, command, undo, language }: Advice): string[] => [
  markdownText(text),
  ...(command ? [markdownCode(command, language ?? 'sh')] : []),
  ...(undo ? ['To undo it:', markdownCode(undo, language ?? 'sh')] : []),
];
