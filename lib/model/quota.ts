export const QUOTA_TYPES = ['produce', 'fetch', 'request', 'mutation'] as const;
export type QuotaType = (typeof QUOTA_TYPES)[number];

export const QUOTA_KEYS = {
  produce: 'producer_byte_rate',
  fetch: 'consumer_byte_rate',
  request: 'request_percentage',
  mutation: 'controller_mutation_rate',
} as const satisfies Record<QuotaType, string>;

export const IP_QUOTA_KEY = 'connection_creation_rate';

/** The id under which the brokers count Brakelight's own requests. */
export const OWN_CLIENT_ID = 'brakelight';

/** What manages a cluster's quotas, and so the form in which a change is given. */
export const QUOTA_TOOLS = ['shell', 'terraform', 'strimzi'] as const;
export type QuotaTool = (typeof QUOTA_TOOLS)[number];

/**
 * A part that is absent does not belong to the entity. A null part is the default entity,
 * which keeps it apart from a client that is really named `<default>`.
 */
export interface QuotaEntity {
  user?: string | null;
  clientId?: string | null;
  ip?: string | null;
}

export interface Quota {
  entity: QuotaEntity;
  key: string;
  value: number;
}

/** One step in a quota's history; null means that it did not exist. */
export interface QuotaChange {
  at: number;
  entity: QuotaEntity;
  key: string;
  before: number | null;
  after: number | null;
  /** Found in place at the first poll, so `at` is not when it was set. */
  initial: boolean;
}

/** The tags on a quota sensor. Null where the broker does not tell clients apart by that tag. */
export interface ClientIdentity {
  user: string | null;
  clientId: string | null;
}

export interface ClientSeries extends ClientIdentity {
  quotaType: QuotaType;
}

export const entityKey = ({ user, clientId, ip }: QuotaEntity): string =>
  JSON.stringify({ user, clientId, ip });

export const clientSeriesKey = ({ quotaType, user, clientId }: ClientSeries): string =>
  JSON.stringify([quotaType, user, clientId]);

/** False for a rule whose parts are all defaults. */
export const namesAnyone = ({ user, clientId, ip }: QuotaEntity): boolean =>
  Boolean(user || clientId || ip);
