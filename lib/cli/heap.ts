// Only flags that V8 reads anew at each use belong here, as the process is running already.
// Others have no effect, and turning off concurrent marking crashes it.
import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

/** Both of its halves. V8 would grow it to 32 MiB, and polls gain little from that. */
const YOUNG_GENERATION_BYTES = 16 * 2 ** 20;
/** V8 hardly gives back what the heap has grown by, so a glance at a page does not let it grow. */
const READS_BEFORE_GROWTH = 10;
/** Longer than the time between two refreshes of an open page. */
const READING_MS = 30_000;

const IS_NODE_20 = process.versions.node.startsWith('20.');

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
  setFlagsFromString(IS_NODE_20 ? '--memory-reducer-single-gc' : '--memory-reducer-gc-count=1');
}

/**
 * Node 20 optimises some 1,500 functions in the first minutes of polling. Most run too seldom to
 * repay the CPU and memory that this takes. Later versions have a cheaper compiler for those.
 */
export function optimiseSparingly(isSparing: boolean): void {
  if (!IS_NODE_20) return;
  setFlagsFromString(`--ticks-before-optimization=${isSparing ? 20 : 3}`);
  setFlagsFromString(`--max-bytecode-size-for-early-opt=${isSparing ? 0 : 81}`);
}

/**
 * For a process that also serves pages, whose code is half of its heap. The heap has room while
 * someone reads, and is tighter otherwise. Gives the function to call at each such request.
 */
export function keepHeapTightWhileUnread(): () => void {
  keepHeapTight();
  let reads = 0;
  const reading = setTimeout(() => (reads = 0), READING_MS).unref();
  function adjust() {
    const hasRoom = reads > READS_BEFORE_GROWTH;
    const mayGrow = hasRoom || youngGenerationBytes() < YOUNG_GENERATION_BYTES;
    setFlagsFromString(`--semi-space-growth-factor=${mayGrow ? 2 : 1}`);
    setFlagsFromString(`--heap-growing-percent=${hasRoom ? 100 : 30}`);
    optimiseSparingly(reads === 0);
  }
  new PerformanceObserver(adjust).observe({ entryTypes: ['gc'] });
  return () => {
    reads++;
    reading.refresh();
    adjust();
  };
}
