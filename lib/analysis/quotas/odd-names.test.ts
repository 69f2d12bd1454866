import { expect, it } from 'vitest';
import { plainText } from '@/lib/text/plain-text';
import { BY_HAND } from './commands';
import { adviceOf, planQuotaEdit } from './quota-edit';

function advise(clientId, tool) {
  const rule = { entity: { clientId }, key: 'producer_byte_rate', value: 1024 };
  const known = { quotas: [], seen: [], bootstrap: 'k:9092', setup: { ...BY_HAND, tool } };
  const { text, command } = adviceOf('Raise it.', planQuotaEdit(rule, known));
  return { text: plainText(text), command };
}

it.each([
  ['a\0b', 'shell', /No command is given.*alterClientQuotas.*plain client\.id/],
  ['a\0b', 'strimzi', /No command is given.*producerByteRate: 1024 in spec\.quotas/],
  ['a\ud800', 'shell', /No command is given/],
  ['a\ud800', 'terraform', /No command is given/],
  ['', 'shell', /empty name as the default/],
])('says what works where no command can name %j, for %s', (clientId, tool, words) => {
  expect(advise(clientId, tool)).toEqual({ text: expect.stringMatching(words) });
});

it('gives Terraform a NUL as an escape', () => {
  expect(advise('a\0b', 'terraform').command).toContain('entity_name = "a\\u0000b"');
});

it.each(['shell', 'terraform', 'strimzi'])(
  'names invalid UTF-8 as Kafka reads it, for %s',
  (tool) => {
    const { text, command } = advise('bad\ufffd', tool);
    expect(command).toContain('bad\ufffd');
    expect(text).toContain('covers every name that differs only in those');
    expect(text.includes('UTF-8 locale')).toBe(tool !== 'terraform');
  },
);
