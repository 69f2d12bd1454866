'use client';

import { useEffect } from 'react';
import { EmptyState } from './empty-state';
import { checkReadiness } from './shell/readiness';

const RETRY_MS = 15_000;

export function UnexpectedError({
  error,
  retry,
}: {
  error: Error & { digest?: string };
  retry: () => void;
}) {
  useEffect(() => {
    async function retryIfReady() {
      if (!document.hidden && (await checkReadiness()) === 'ready') retry();
    }
    const timer = setInterval(() => void retryIfReady(), RETRY_MS);
    return () => clearInterval(timer);
  }, [retry]);

  return (
    <EmptyState tone="critical" title="Brakelight could not show this page">
      <p role="alert">
        This says nothing about Kafka. Try a shorter range; the page also tries again by itself.
        Brakelight’s log has the cause
        {error.digest && (
          <>
            , under <code>{error.digest}</code>
          </>
        )}
        .
      </p>
      <button type="button" onClick={retry} className="button text-ink">
        Try again
      </button>
    </EmptyState>
  );
}
