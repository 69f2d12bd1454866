import { expect, test } from 'vitest';
import { createLogger } from './logger';
import { printable } from './terminal';

const HOSTILE = 'a\u001b]0;title\u0007\u009b2J\r\u202e';

function logged(logFormat, message, fields) {
  const lines = [];
  const logger = createLogger({ logFormat, secrets: ['hunter"2'] }, (line) => lines.push(line));
  logger.warn(message, fields);
  return lines.join('\n');
}

test('JSON lines carry the fields, and an error as its message', () => {
  const line = logged('json', 'Down', { broker: 1, level: 'x', error: new Error('refused') });
  expect(JSON.parse(line)).toMatchObject({
    level: 'warn',
    message: 'Down',
    broker: 1,
    error: 'refused',
  });
});

test.each(['json', 'text'])('%s lines hide secrets and cannot be split', (format) => {
  const line = logged(format, 'one\ntwo hunter"2', { deep: { error: new Error('x\nhunter"2') } });
  expect(line).not.toMatch(/hunter|\n/);
  expect(line).toContain('two ***');
});

test('what could steer a terminal is spelt out, and JSON keeps its meaning', () => {
  expect(printable(`${HOSTILE}\né`)).toBe('a\\u001b]0;title\\u0007\\u009b2J\\u000d\\u202e\né');
  expect(JSON.parse(printable(JSON.stringify(HOSTILE)))).toBe(HOSTILE);
});
