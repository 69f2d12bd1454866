import { expect, test } from 'vitest';
import { splitMentions } from './mentions';

test.each([
  ['Client “web” of user “ann” is slow on broker 12.', ['client web', 'user ann', 'broker 12']],
  ['On brokers 1, 2 and 3, topic “a.b” waits.', ['broker 1', 'broker 2', 'broker 3', 'topic a.b']],
  ['On brokers 1, 2 and 14 more.', ['broker 1', 'broker 2']],
  ['On broker 1, 40 partitions wait.', ['broker 1']],
  ['Client “broker 7” and cluster “broker 8”.', ['client broker 7']],
  ['The broker is fine.', []],
])('%s', (sentence, names) => {
  const parts = splitMentions(sentence);
  expect(parts.flatMap(({ named }) => (named ? `${named.kind} ${named.name}` : []))).toEqual(names);
  expect(parts.map(({ text }) => text).join('')).toBe(sentence);
});
