import type { ClusterLinks } from '@/app/_lib/links';
import { proposalFields } from '@/lib/analysis/quotas/proposal';
import { IP_QUOTA_KEY, QUOTA_KEYS, type QuotaEntity } from '@/lib/model/quota';

const KEY_TITLES: Record<string, string> = {
  [QUOTA_KEYS.produce]: 'Produce',
  [QUOTA_KEYS.fetch]: 'Fetch',
  [QUOTA_KEYS.request]: 'Request time',
  [QUOTA_KEYS.mutation]: 'Mutations',
  [IP_QUOTA_KEY]: 'Connections',
};

export const keyTitle = (key: string): string => KEY_TITLES[key] ?? key;

export const whatIfLink = (links: ClusterLinks, entity: QuotaEntity, key: string, value?: number) =>
  links.page('/quotas/what-if', proposalFields(entity, key, value));
