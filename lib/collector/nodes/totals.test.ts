import fc from 'fast-check';
import { expect, test } from 'vitest';
import { observing, reading } from '../testing/polls';

const TOPICS = [{}, { topic: 'a' }, { topic: 'b' }, { topic: 'c' }];
const REQUESTS = [
  { request: 'Produce', version: '8' },
  { request: 'Produce', version: '9' },
  { request: 'Metadata', version: '12' },
];
const SERIES = [
  ...['bytesIn', 'messagesIn'].flatMap((metric) => TOPICS.map((tags) => ({ metric, tags }))),
  ...REQUESTS.map((tags) => ({ metric: 'requests', tags })),
];

test('series that keep their slots give the samples of series that are looked up anew', () => {
  const lineUp = fc.record({
    series: fc.shuffledSubarray(SERIES, { minLength: SERIES.length - 4 }),
    polls: fc.integer({ min: 1, max: 3 }),
  });
  fc.assert(
    fc.property(fc.array(lineUp, { minLength: 2, maxLength: 5 }), (lineUps) => {
      const [reusing, anew] = [observing(), observing()];
      const pages = lineUps.flatMap(({ series, polls }) => Array(polls).fill(series));
      pages.forEach((series, poll) => {
        const readings = series.map((each) =>
          reading(each.metric, (poll + 1) * (100 - SERIES.indexOf(each)), each.tags),
        );
        const copies = readings.map((each) => structuredClone(each));
        expect(reusing.node(poll * 10, readings)).toEqual(anew.node(poll * 10, copies));
      });
    }),
    { seed: 19, numRuns: 40 },
  );
});
