import { expect, test } from 'vitest';
import { splitMentions } from './mentions';

test.each([
  ['Client “web” of user “ann” is slow on broker 12.', ['client web', 'user ann', 'broker 12']],
  ['On brokers 1, 2 and 3, topic “a.b” waits.', ['broker 1', 'broker 2', 'broker 3', 'topic a.b']],
  ['On brokers 1, 2 and 14 more.', ['broker 1', 'broker 2']],
  ['On broker 1, 40 partitions wait.', ['broker 1']],
  ['Client “broker 7” and cluster “broker 8”.', ['client broker 7']],
  ['Topics “a”, “b” and 2 more grew.', ['topic a', 'topic b']],
  ['Of group “a” and “b”, one is named.', ['group a']],
  ['Partitions a.b-0, c-1-2 and 3 more wait.', ['partition a.b-0', 'partition c-1-2']],
  ['Partition orders-10 is hot, and partition 3 is not.', ['partition orders-10']],
  ['Client “partition a-0” reads user “ ”.', ['client partition a-0', 'user  ']],
  ['The broker is fine, and each broker 2.5 times as busy.', []],
])('%s', (sentence, names) => {
  const parts = splitMentions(sentence);
  expect(parts.flatMap(({ named }) => (named ? `${named.kind} ${named.name}` : []))).toEqual(names);
  expect(parts.map(({ text }) => text).join('')).toBe(sentence);
});
