import { setFlagsFromString } from 'node:v8';

/**
 * On a machine with much memory, V8 lets its heap grow to four times what is live before it
 * collects. A collector's live data is steady, so that would only be garbage held in memory.
 * Much tighter, and a large fleet pays for a full collection on every poll.
 */
export function keepHeapTight(): void {
  setFlagsFromString('--heap-growing-percent=50');
}
