import { expect, it } from 'vitest';
import { matchesAny } from './name-pattern';

it.each([
  ['backfill-*', 'backfill-7', true],
  ['backfill-*', 'my-backfill-7', false],
  ['scratch.*', 'scratch.a', true],
  ['scratch.*', 'scratchy', false],
  ['a*b*b', 'ab', false],
  ['*', '', true],
  ['(x)+', '(x)+', true],
  ['a*', 'a\nb', true],
])('%j against %j is %s', (pattern, name, matches) => {
  expect(matchesAny([pattern], name)).toBe(matches);
});
