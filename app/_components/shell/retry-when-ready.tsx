'use client';

import { useLiveRefresh } from './use-live-refresh';

const RETRY_MS = 3_000;

/** Reloads the page's data as soon as the database answers. */
export function RetryWhenReady() {
  useLiveRefresh(true, RETRY_MS);
  return null;
}
