import { formatName } from '@/lib/model/names';
import type { ClientIdentity, QuotaEntity } from '@/lib/model/quota';

function describePart(noun: string, name: string | null | undefined): string[] {
  if (name === undefined) return [];
  return [name === null ? `default ${noun}` : `${noun} “${name}”`];
}

/** Such as `user “ann” + default client`. Real names are always in quotes, and defaults never. */
export const describeEntity = ({ user, clientId, ip }: QuotaEntity): string =>
  [
    ...describePart('user', user),
    ...describePart('client', clientId),
    ...describePart('IP', ip),
  ].join(' + ');

/** Whoever the broker counts under these tags. */
export function describeIdentity({ user, clientId }: ClientIdentity): string {
  if (user && clientId) return `${formatName('client', clientId)} of ${formatName('user', user)}`;
  if (user) return formatName('user', user);
  return clientId ? formatName('client', clientId) : 'the client with an empty id';
}

/** Who draws on one allowance under a rule for this entity. */
export function describeSharing({ user, clientId, ip }: QuotaEntity): string {
  if (ip !== undefined)
    return ip === null
      ? 'Each address has an allowance of its own.'
      : 'Every process at this address shares the allowance.';
  if (clientId === undefined)
    return user === null
      ? 'Each user has one allowance, which all of its clients share.'
      : 'All clients of this user share one allowance.';
  if (user === undefined)
    return clientId === null
      ? 'Each client id has one allowance, which every user and process that sends it shares.'
      : 'Every user and process that sends this client id shares one allowance.';
  if (user === null)
    return clientId === null
      ? 'Each pair of user and client id has an allowance of its own.'
      : 'Each user has an allowance of its own for this client id.';
  return clientId === null
    ? 'Each client id of this user has an allowance of its own.'
    : 'Every process with this user and this client id shares one allowance.';
}
