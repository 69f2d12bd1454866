import { expect, test } from 'vitest';
import { kafkaTool, toolOption } from './kafka-command';

test('a command names the bootstrap address as one word, or a place for it', () => {
  expect([kafkaTool('kafka-configs', '[::1]:9092'), kafkaTool('kafka-configs', null)]).toEqual([
    "kafka-configs.sh --bootstrap-server '[::1]:9092'",
    'kafka-configs.sh --bootstrap-server HOST:PORT',
  ]);
});

test('a value that starts with a dash is bound to its option', () => {
  expect([toolOption('topic', 'orders'), toolOption('topic', '-orders')]).toEqual([
    '--topic orders',
    "--topic='-orders'",
  ]);
});
