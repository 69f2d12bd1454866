import { z } from 'zod';
import type { LabelMatcher } from '@/lib/model/label-matcher';
import { Refusal, textForm } from './form';

const LONGEST = 4000;
const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + '`[^`]*`';
/** A value may be bare, as a shell leaves it when it takes the quotes away. */
const MATCHER = String.raw`\s*([a-zA-Z_]\w*|${STRING})\s*(=~|!~|!=|=)\s*(${STRING}|[\w.:/-]+)\s*(?:,\s*|$)`;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|(.))/gi;
const ESCAPED: Record<string, string> = {
  n: '\n',
  r: '\r',
  t: '\t',
  '\\': '\\',
  '"': '"',
  "'": "'",
};

function unquote(written: string): string {
  if (written.startsWith('`')) return written.slice(1, -1);
  if (!/^["']/.test(written)) return written;
  return written.slice(1, -1).replace(ESCAPE, (whole, byte?: string, unit?: string, sign = '') => {
    const code = byte ?? unit;
    const meant = code ? String.fromCharCode(parseInt(code, 16)) : ESCAPED[sign as string];
    if (meant !== undefined) return meant;
    throw new Refusal(`PromQL has no escape ${whole}. Write a backslash twice, as in "a\\\\.b".`);
  });
}

/** Takes label matchers and nothing else, so that no other PromQL can reach a query. */
export function parseSelector(text: string): LabelMatcher[] {
  if (text.length > LONGEST) throw new Refusal(`A selector has at most ${LONGEST} characters.`);
  const straight = text.includes('"') ? text : text.replace(/[“”]/g, '"');
  const inside = straight.replace(/^'(.*)'$/s, '$1').replace(/^\{(.*)\}$/s, '$1');
  const found = [...inside.matchAll(new RegExp(MATCHER, 'gy'))];
  const rest = inside.slice(found.map(([whole]) => whole).join('').length).trim();
  if (rest) {
    throw new Refusal(
      `This is not a list of label matchers, such as {job="kafka",namespace="prod"}. It goes wrong at ${JSON.stringify(rest.slice(0, 60))}.`,
    );
  }
  return found.map(([, name = '', operator, value = '']) => {
    const label = unquote(name);
    if (label === '__name__') {
      throw new Refusal('Leave out __name__: Brakelight chooses the metrics itself.');
    }
    return { label, operator: operator as LabelMatcher['operator'], value: unquote(value) };
  });
}

/** YAML reads `{job="kafka"}` without quotes as a key with no value, and `{job: kafka}` as a pair. */
function asText(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const matchers = Object.entries(value as Record<string, string | undefined>).map(([key, each]) =>
    each ? `${key}=${JSON.stringify(each)}` : key,
  );
  return `{${matchers.join(',')}}`;
}

export const selectorForm = z.preprocess(asText, textForm(parseSelector));
