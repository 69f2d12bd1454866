import { expect, test } from 'vitest';
import { labelMarks } from './mark-labels';

test('marks that are too close for a label each share one, also at the end of the plot', () => {
  const marks = Object.entries({
    10: 'quota-changed',
    15: 'quota-changed',
    45: 'note',
    75: 'broker-left',
    99: 'leaders-moved',
  }).map(([at, kind]) => ({ at: Number(at), kind }));
  expect(labelMarks(marks, { from: 0, to: 100 }, 0.2).map(({ text }) => text)).toEqual([
    'Quota edit ×2',
    'Note',
    'Broker left +1',
  ]);
});
