export type Readiness = 'ready' | 'database-down' | 'unreachable';

const TIMEOUT_MS = 10_000;

/** Asked before a refresh, because a failed one would replace the page with the browser's own error. */
export const checkReadiness = (): Promise<Readiness> =>
  fetch('/api/ready', { cache: 'no-store', signal: AbortSignal.timeout(TIMEOUT_MS) }).then(
    ({ ok, status }) => (ok ? 'ready' : status === 503 ? 'database-down' : 'unreachable'),
    () => 'unreachable',
  );
