import { valueOrNull } from '@/lib/model/outcome';
import type { RawPoll } from '@/lib/model/raw-poll';

/**
 * Returns a function that says why a poll must not be stored, or null if it may. While Kafka does
 * not say which cluster it is, the last answer stands.
 */
export function createIdentityGuard(
  name: string,
  stored: { kafkaClusterId: string | null; halted: string | null },
): (poll: RawPoll) => string | null {
  let { kafkaClusterId: expected, halted } = stored;
  return ({ admin, adminPending }) => {
    if (!admin && !adminPending) return null;
    const found = valueOrNull(admin?.metadata)?.clusterId;
    if (!found) return halted;
    expected ??= found;
    halted =
      found === expected
        ? null
        : `The name “${name}” now points at Kafka cluster ${found}, but its history is that of cluster ${expected}. ` +
          'Nothing is collected, so that the two do not mix. Point it back, or give the new cluster a name of its own.';
    return halted;
  };
}
