import { expect, it } from 'vitest';
import { toCsv } from './csv';
import { markdownText } from './markdown';
import { named } from './named';
import { withNamesAsMeant } from './pasted-name';
import { plainText } from './plain-text';

it.each([
  ['nul\0x', 'nul\\u0000x'],
  ['\x1b[2J', '\\u001b[2J'],
  ['half\ud800', 'half\\ud800'],
  ['bad\ufffd😀', 'bad\ufffd😀'],
])('%j is shown as %s, and found again by that', async (name, shown) => {
  expect(plainText(named.group(name))).toBe(`group “${shown}”`);
  expect(markdownText(named.user(name)).replace(/\\(.)/g, '$1')).toBe(`user “${shown}”`);
  expect(toCsv([[name]])).toBe(`${shown}\r\n`);
  const asked = { client: `client “${shown}”`, user: shown, group: name };
  expect(await withNamesAsMeant(asked, () => [name])).toEqual({
    client: name,
    user: name,
    group: name,
  });
});

it('leaves a name that really holds the letters of an escape', async () => {
  const asked = { client: 'a\\u0000' };
  expect(await withNamesAsMeant(asked, () => ['a\0', asked.client])).toEqual(asked);
});
