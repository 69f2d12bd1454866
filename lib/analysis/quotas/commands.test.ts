import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quotaCommand } from './commands';
import { PRODUCE } from './testing/quota-builders';
import { argumentsThroughShell } from './testing/shell-words';

const edit = { bootstrap: '[::1]:9092', key: PRODUCE, before: null, after: 5242880 };
const NAMES = [
  "it's",
  'a b',
  '$(echo x)',
  '`echo x`',
  '"',
  '\\',
  '*',
  '~',
  'a;b|c&',
  '!!',
  '#',
  '-x',
  '<default>',
  'größe',
];
const generated = fc.sample(fc.string({ unit: 'grapheme', minLength: 1 }), {
  seed: 13,
  numRuns: 10,
});

test.each(['sh', 'bash'])('%s hands every name to the tool as it is', async (shell) => {
  for (const name of [...NAMES, ...generated]) {
    const { command } = quotaCommand({ ...edit, entity: { user: name, clientId: null } })!;
    expect(await argumentsThroughShell(command, shell)).toEqual([
      ...['--bootstrap-server', '[::1]:9092', '--alter'],
      ...['--entity-type', 'users', '--entity-name', name],
      ...['--entity-type', 'clients', '--entity-default'],
      ...['--add-config', 'producer_byte_rate=5242880'],
    ]);
  }
});

test('the undo removes a new quota, and restores an old one in plain digits', () => {
  const entity = { clientId: 'app' };
  expect(quotaCommand({ ...edit, entity })?.undo).toMatch(/--delete-config producer_byte_rate$/);
  expect(quotaCommand({ ...edit, entity, before: 1e21 })?.undo).toMatch(/_rate=10{21}$/);
});

test.each(['', 'a\nb', '\u001b[2J'])('no command is printed for the name %j', (clientId) => {
  expect(quotaCommand({ ...edit, entity: { clientId } })).toBeNull();
});
