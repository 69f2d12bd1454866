import { constants, PerformanceObserver, type PerformanceEntry } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';
import { clamp } from 'es-toolkit';
import { keepHeapTight, optimiseSparingly } from './heap';

/** What Node itself and the young generation leave of 250 MB. */
const OLD_GENERATION_BYTES = 80e6;
const GROWING_PERCENT = { least: 15, most: 50 };
/** Full collections in a row. The first polls store every name, and need more for a few. */
const MOST_OVERRUNS = 20;

const isFull = (entry: PerformanceEntry & { detail?: unknown }) =>
  (entry.detail as { kind?: number } | undefined)?.kind === constants.NODE_PERFORMANCE_GC_MAJOR;

const oldGenerationBytes = () =>
  getHeapSpaceStatistics().find(({ space_name }) => space_name === 'old_space')?.space_used_size;

/**
 * For a process that only collects. The nearer its heap is to that size, the less garbage it holds.
 * A fleet that cannot fit is given room again, as it would pay with CPU for nothing.
 */
export function keepCollectorSmall(): void {
  keepHeapTight();
  optimiseSparingly(true);
  const { least, most } = GROWING_PERCENT;
  let overruns = 0;
  function adjust() {
    const share = (oldGenerationBytes() ?? 0) / OLD_GENERATION_BYTES;
    overruns = share > 1 ? overruns + 1 : 0;
    const cannotFit = share > 2 || overruns > MOST_OVERRUNS;
    const percent = cannotFit ? most : clamp(Math.round(100 / share - 100), least, most);
    setFlagsFromString(`--heap-growing-percent=${percent}`);
    setFlagsFromString(`--semi-space-growth-factor=${cannotFit ? 2 : 1}`);
  }
  adjust();
  new PerformanceObserver((list) => {
    if (list.getEntries().some(isFull)) adjust();
  }).observe({ entryTypes: ['gc'] });
}
