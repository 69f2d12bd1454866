import { expect, test } from 'vitest';
import { headline } from './headline';

const found = (kind, ongoing, effects = []) => ({ kind, ongoing, effects });

test.each([
  ['Slow', 'slow', [found('gc-pressure', true)]],
  ['Slow', 'slow', [found('broker-down', true, [{ kind: 'request-errors' }])]],
  ['Was slow', 'slow', [found('gc-pressure', false), found('risky-config', true)]],
  ['Was throttled', 'throttled', [found('client-throttled', false)]],
  [
    'Throttled, and was slow',
    'both',
    [found('client-throttled', true), found('gc-pressure', false)],
  ],
  ['Slow and throttled', 'both', [found('client-throttled', true), found('gc-pressure', true)]],
])('%s', (expected, verdict, findings) => {
  expect(headline({ verdict, findings })).toBe(expected);
});
