import type { LogDirs, PerBroker, Withheld } from '@/lib/model/admin-snapshot';
import { valueOrNull } from '@/lib/model/outcome';
import { outcomeOf } from './failure';
import { isDenied } from './protocol/error-codes';
import type { Sender } from './protocol/request';
import { deniedTopics } from './requests/denied-topics';
import { describeGroups } from './requests/describe-groups';

/** Only an ACL on `*` covers this name. */
export const ANY_NAME = '__brakelight_acl_check';
/** The broker logs each denial, so only a few are asked for. */
const SAMPLED_TOPICS = 10;

function unlistedTopics(listed: Set<string>, logDirs: PerBroker<LogDirs>[]): string[] {
  const unlisted = new Set<string>();
  for (const { outcome } of logDirs) {
    for (const { topic } of valueOrNull(outcome)?.replicas ?? []) {
      if (!listed.has(topic)) unlisted.add(topic);
    }
  }
  return [...unlisted];
}

/**
 * Kafka silently leaves topics and groups without Describe out of its lists. With Describe on the
 * cluster, it lists every group, and the disks name every topic. Without it they cannot be counted.
 */
export async function findHidden(
  broker: Sender,
  listedTopics: Set<string>,
  logDirs: PerBroker<LogDirs>[],
): Promise<{ topics: Withheld['topics']; mayHideGroups: boolean }> {
  const deniesAny = async (topics: string[]) =>
    valueOrNull(await outcomeOf(deniedTopics(broker, topics)))?.length !== 0;

  if (logDirs.some(({ outcome }) => !outcome.ok && outcome.failure.code === 'not-authorized')) {
    const [group] = valueOrNull(await outcomeOf(describeGroups(broker, [ANY_NAME]))) ?? [];
    return {
      topics: (await deniesAny([ANY_NAME])) ? null : 0,
      mayHideGroups: !group || isDenied(group.errorCode),
    };
  }
  // A topic is also unlisted when it is brand new, or a stray folder.
  const unlisted = unlistedTopics(listedTopics, logDirs);
  const areHidden = unlisted.length > 0 && (await deniesAny(unlisted.slice(0, SAMPLED_TOPICS)));
  return { topics: areHidden ? unlisted.length : 0, mayHideGroups: false };
}
