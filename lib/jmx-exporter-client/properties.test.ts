import fc from 'fast-check';
import { test } from 'vitest';
import { PROPERTIES } from './testing/properties';

test.each(Object.entries(PROPERTIES))('%s', (_, property) => {
  fc.assert(property, { seed: 7071, numRuns: 100 });
});
