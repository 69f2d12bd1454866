// Only flags that V8 reads anew at each collection belong here, as the process is running already.
// Others have no effect, and turning off concurrent marking crashes it.
import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

/** Both of its halves. V8 would grow it to 32 MiB, and polls gain nothing from that. */
const YOUNG_GENERATION_BYTES = 8 * 2 ** 20;
/** Longer than the time between two refreshes of an open page. */
const READING_MS = 30_000;

const youngGenerationBytes = () =>
  getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space')?.space_size ?? 0;

/**
 * On a machine with much memory, V8 lets its heap grow to four times what is live before it
 * collects. A collector's live data is steady, so that would only be garbage held in memory.
 * Much tighter, and a large fleet pays for a full collection on every poll.
 */
export function keepHeapTight(): void {
  setFlagsFromString('--heap-growing-percent=50');
  // V8 would take a poll's samples for long-lived, and make them where only a full collection looks.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // More threads shorten the pause, but take more CPU in all.
  setFlagsFromString('--no-parallel-scavenge');
  // Between two polls V8 takes the process for idle, and would compact it up to three times.
  const isNode20 = process.versions.node.startsWith('20.');
  setFlagsFromString(isNode20 ? '--memory-reducer-single-gc' : '--memory-reducer-gc-count=1');
}

/**
 * For a process that also serves pages, whose code is half of its heap. The heap has room while
 * someone reads, and is tighter otherwise. Gives the function to call at each such request.
 */
export function keepHeapTightWhileUnread(): () => void {
  keepHeapTight();
  let reading: NodeJS.Timeout | undefined;
  function adjust() {
    const mayGrow = reading || youngGenerationBytes() < YOUNG_GENERATION_BYTES;
    setFlagsFromString(`--semi-space-growth-factor=${mayGrow ? 2 : 1}`);
    setFlagsFromString(`--heap-growing-percent=${reading ? 100 : 30}`);
  }
  new PerformanceObserver(adjust).observe({ entryTypes: ['gc'] });
  return () => {
    clearTimeout(reading);
    reading = setTimeout(() => (reading = undefined), READING_MS).unref();
    adjust();
  };
}
