import { describe } from 'vitest';
import { checkOneBroker } from './checks/one-broker';

describe('Kafka 4.3, a combined KRaft node', () => {
  checkOneBroker({ kafkaVersion: '4.3.1', mode: 'combined' });
});
