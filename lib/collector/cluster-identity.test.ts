import { expect, it } from 'vitest';
import { createIdentityGuard } from './cluster-identity';
import { admin, deadAdmin, pollAt } from './testing/polls';

const from = (clusterId) => pollAt(0, { admin: clusterId ? admin({ clusterId }) : deadAdmin() });

it('halts while the name points at another cluster, also through an outage, and resumes after', () => {
  const whyHalt = createIdentityGuard('prod', { kafkaClusterId: null, halted: null });
  const answers = ['old', null, 'new', null, 'old'].map((id) => whyHalt(from(id)));
  expect(answers.map(Boolean)).toEqual([false, false, true, true, false]);
  expect(answers[2]).toContain(
    '“prod” now points at Kafka cluster new, but its history is that of cluster old',
  );
});

it('holds to the stored id and the stored halt after a restart', () => {
  const whyHalt = createIdentityGuard('prod', { kafkaClusterId: 'old', halted: 'Earlier.' });
  expect(whyHalt(from(null))).toBe('Earlier.');
  expect(whyHalt(from('new'))).toContain('cluster new');
});
