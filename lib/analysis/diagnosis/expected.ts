import type { Expected } from '@/lib/model/cluster-settings';
import type { Condition, Subject } from '@/lib/model/finding';
import { matchesAny } from '@/lib/model/name-pattern';

export function isExpectedClient({ clientId, user }: Subject, expected: Expected): boolean {
  const name = clientId ?? user;
  return name !== undefined && matchesAny(expected.clients, name);
}

/** Trouble that an expected client or topic causes for a whole broker is never expected. */
export function isExpected({ kind, subject, reach }: Condition, expected: Expected): boolean {
  if (kind === 'client-throttled') return isExpectedClient(subject, expected);
  if (!reach.topics?.length) return false;
  return reach.topics.every((topic) => matchesAny(expected.topics, topic));
}
