import type { Quota } from '@/lib/model/quota';
import { indexQuotas, rankOf } from './precedence';

/** Holds the place of a name that was not given. No name can hold it. */
export const ANY_NAME = '\0any name';

export interface CandidateRule extends Quota {
  rank: number;
  /** The stronger rule that takes its clients. One with a client part leaves it the empty client id. */
  hiddenBy: Quota | null;
}

/**
 * For a user alone or a client id alone: the rules that name it, and the others that win for it
 * with some value of the missing name. Strongest first. Null where both or neither are given.
 */
export function candidateRules(
  quotas: Quota[],
  { user, clientId }: { user?: string; clientId?: string },
): CandidateRule[] | null {
  if (Boolean(user) === Boolean(clientId)) return null;
  const matching = indexQuotas(quotas);
  return quotas
    .flatMap((rule) => {
      const { entity, key } = rule;
      const matches = matching(key, {
        user: user || (entity.user ?? ANY_NAME),
        clientId: clientId || (entity.clientId ?? ANY_NAME),
      });
      const [winner = null] = matches;
      const rank = rankOf(entity);
      const isNamed = user ? entity.user === user : entity.clientId === clientId;
      if (rank === null || !matches.includes(rule) || (winner !== rule && !isNamed)) return [];
      return { ...rule, rank, hiddenBy: winner === rule ? null : winner };
    })
    .sort((a, b) => a.rank - b.rank);
}
