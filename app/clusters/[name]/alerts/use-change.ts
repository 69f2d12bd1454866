import { useRouter } from 'next/navigation';
import { useState, useTransition } from 'react';

async function problemOf(url: string, init: RequestInit): Promise<string | null> {
  try {
    const reply = await fetch(url, init);
    return reply.ok ? null : ((await reply.json()) as { error: { message: string } }).error.message;
  } catch {
    return 'Brakelight did not answer. Reload the page to see whether it worked.';
  }
}

/** Sends a change to the API, and then reloads the page's data. */
export function useChange() {
  const router = useRouter();
  const [problem, setProblem] = useState<string | null>(null);
  const [pending, startTransition] = useTransition();
  const send = (url: string, init: RequestInit, onDone?: () => void) =>
    startTransition(async () => {
      const refusal = await problemOf(url, init);
      setProblem(refusal);
      if (refusal === null) onDone?.();
      startTransition(() => router.refresh());
    });
  return { send, pending, problem };
}
