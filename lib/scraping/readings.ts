import type { Tags } from '@/lib/model/scrape';

/** Exporters round the start time differently. */
export const SAME_START_MS = 2000;

export const clientKey = ({ user = '', clientId = '' }: Tags): string =>
  `${user.length}:${user}${clientId}`;
