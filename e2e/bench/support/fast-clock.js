// Preloaded into the fleet and the collector. Their clocks and timers run faster, so that polls,
// admin rounds and folds keep their usual proportions while an hour passes in minutes.
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';

const { realStart, start, speed } = Object.fromEntries(
  [...new URL(import.meta.url).searchParams].map(([key, value]) => [key, Number(value)]),
);

const wall = Date.now;
const monotonic = performance.now.bind(performance);
Date.now = () => start + (wall() - realStart) * speed;
performance.now = () => monotonic() * speed;

// Only waits are shortened. Time-outs keep their real length, as the work takes its real time.
const sleep = timers.setTimeout;
timers.setTimeout = (ms, ...rest) => sleep(ms / speed, ...rest);
syncBuiltinESMExports();
