// Preloaded into a process to move its wall clock, as `date --set` would. The monotonic clock is
// left alone. The shift is read from `clock-shift` in its folder, and again at each SIGUSR2.
import { readFileSync } from 'node:fs';

const readShift = () => Number(readFileSync('clock-shift', 'utf8'));
let shiftMs = readShift();
process.on('SIGUSR2', () => (shiftMs = readShift()));

const { now: trueNow } = Date;
Date.now = () => trueNow() + shiftMs;
globalThis.Date = new Proxy(Date, {
  construct: (target, values, newTarget) =>
    Reflect.construct(target, values.length > 0 ? values : [Date.now()], newTarget),
});
