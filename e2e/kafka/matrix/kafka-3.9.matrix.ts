import { describe } from 'vitest';
import { checkOneBroker } from '../checks/one-broker';

describe('Kafka 3.9, a combined KRaft node', () => {
  checkOneBroker({ kafkaVersion: '3.9.1', mode: 'combined' });
});

describe('Kafka 3.9 with ZooKeeper', () => {
  checkOneBroker({ kafkaVersion: '3.9.1', mode: 'zookeeper' });
});
