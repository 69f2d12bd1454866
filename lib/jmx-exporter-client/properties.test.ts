import fc from 'fast-check';
import { test } from 'vitest';
import { PROPERTIES } from './testing/properties';

test.each(Object.entries(PROPERTIES))('%s', (name, property) => {
  // Its every run maps several pages from nothing.
  const numRuns = name.startsWith('a page that follows') ? 40 : 100;
  fc.assert(property, { seed: 7071, numRuns });
});
