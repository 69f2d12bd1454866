import type { ClientIdentity } from '@/lib/model/quota';
import { matchesAny } from '@/lib/model/name-pattern';

/** Whether `expected.clients` names this client, by its id or by its user. */
export const isExpectedClient = (
  { clientId, user }: Partial<ClientIdentity>,
  patterns: readonly string[],
): boolean => [clientId, user].some((name) => name != null && matchesAny(patterns, name));
