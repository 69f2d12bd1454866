import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until the answer is truthy. An error counts as "not yet", and is reported on time-out. */
export async function waitFor<T>(
  what: string,
  ask: () => Promise<T> | T,
  { timeoutMs = 90_000, everyMs = 250 } = {},
): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    let cause: unknown;
    try {
      const answer = await ask();
      if (answer) return answer;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) {
      throw new Error(`Waited ${timeoutMs / 1000} s in vain for ${what}.`, { cause });
    }
    await sleep(everyMs);
  }
}
