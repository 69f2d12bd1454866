import { InputError } from '@/lib/model/input-error';
import { IP_QUOTA_KEY, QUOTA_KEYS, type QuotaEntity } from '@/lib/model/quota';
import { ALL_QUOTA_KEYS, countsBytes, parseAmount } from './limit-text';

export const PROPOSAL_FIELDS = [
  'key',
  'limit',
  'burst',
  'user',
  'defaultUser',
  'client',
  'defaultClient',
  'ip',
  'defaultIp',
] as const;

/** As a form or a URL gives them. An empty field is an absent one. */
export type ProposalFields = Partial<Record<(typeof PROPOSAL_FIELDS)[number], string>>;

export interface Proposal {
  entity: QuotaEntity;
  key: string;
  /** Null asks for the recommended limit. */
  value: number | null;
  burstBytes: number | null;
}

const refuse = (why: string) => new InputError('invalid-entity', why);

export const isTicked = (flag: string | undefined): boolean => Boolean(flag) && flag !== 'false';

function partOf(noun: string, name: string | undefined, flag: string | undefined) {
  const isDefault = isTicked(flag);
  if (name && isDefault) throw refuse(`Name one ${noun} or choose the default ${noun}, not both.`);
  return isDefault ? null : name || undefined;
}

function entityOf(key: string, fields: ProposalFields): QuotaEntity {
  const user = partOf('user', fields.user, fields.defaultUser);
  const clientId = partOf('client', fields.client, fields.defaultClient);
  const ip = partOf('address', fields.ip?.trim(), fields.defaultIp);
  const namesClient = user !== undefined || clientId !== undefined;
  if (key === IP_QUOTA_KEY) {
    if (ip === undefined || namesClient)
      throw refuse(`${key} is set on an address or the default address, and on no user or client.`);
    if (ip && !/^[\w.:-]+$/.test(ip))
      throw refuse(`${JSON.stringify(ip.slice(0, 60))} is not one address. Kafka takes no ranges.`);
    return { ip };
  }
  if (ip !== undefined) throw refuse(`An address can only be given ${IP_QUOTA_KEY}, not ${key}.`);
  if (!namesClient) throw refuse('Name a user or a client id, or choose a default.');
  return { ...(user !== undefined && { user }), ...(clientId !== undefined && { clientId }) };
}

export function parseProposal(fields: ProposalFields): Proposal {
  const key = fields.key || QUOTA_KEYS.produce;
  if (!ALL_QUOTA_KEYS.includes(key)) {
    throw new InputError(
      'invalid-key',
      `${JSON.stringify(key.slice(0, 40))} is not a quota. Use one of ${ALL_QUOTA_KEYS.join(', ')}.`,
    );
  }
  const { limit = '', burst = '' } = fields;
  return {
    entity: entityOf(key, fields),
    key,
    value: limit.trim() ? parseAmount('limit', key, limit) : null,
    burstBytes: burst.trim() && countsBytes(key) ? parseAmount('burst', key, burst) : null,
  };
}

/** The fields that `parseProposal` reads as this entity, key and limit. */
export const proposalFields = (
  { user, clientId, ip }: QuotaEntity,
  key: string,
  value?: number,
): ProposalFields => ({
  key,
  ...(user === null ? { defaultUser: 'true' } : user && { user }),
  ...(clientId === null ? { defaultClient: 'true' } : clientId && { client: clientId }),
  ...(ip === null ? { defaultIp: 'true' } : ip && { ip }),
  ...(value !== undefined && { limit: String(value) }),
});
