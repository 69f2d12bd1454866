import type { Quota } from '@/lib/model/quota';

/**
 * A broker's own two steps, which share no code with the product: choose the sensor's tags from the
 * kinds of rule that exist, and then find a limit from the tags alone.
 */
export function brokerDecides(
  quotas: Quota[],
  key: string,
  real: { user: string; clientId: string },
) {
  const rules = quotas.filter((rule) => rule.key === key);
  const rule = (user: string | null | undefined, clientId: string | null | undefined) =>
    rules.find(({ entity }) => entity.user === user && entity.clientId === clientId);
  const kinds = new Set(
    rules.map(({ entity }) =>
      entity.user === undefined ? 'client' : entity.clientId === undefined ? 'user' : 'pair',
    ),
  );

  let kind = kinds.size === 1 ? [...kinds][0] : 'client';
  if (kinds.size > 1) {
    // The default user goes first, so that the named one has the last word.
    for (const user of [null, real.user]) {
      if (rule(user, undefined)) kind = 'user';
      if (rule(user, real.clientId) ?? rule(user, null)) kind = 'pair';
    }
  }
  const user = kind === 'client' ? null : real.user;
  const clientId = kind === 'user' ? null : real.clientId || null;

  const choices = (tag: string | null) => (tag === null ? [undefined] : [tag, null]);
  const limit = choices(user)
    .flatMap((userPart) => choices(clientId).map((clientPart) => rule(userPart, clientPart)))
    .find(Boolean);
  return { tags: { user, clientId }, limit: limit ?? null };
}
