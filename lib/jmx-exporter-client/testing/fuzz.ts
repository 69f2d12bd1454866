import fc from 'fast-check';
import { PROPERTIES } from './properties';

const [seconds = 60, seed = Date.now() % 2 ** 31] = process.argv.slice(2).map(Number);
if (!(seconds > 0) || !Number.isInteger(seed)) {
  console.error('Usage: npm run fuzz -- [SECONDS] [SEED]');
  process.exit(2);
}

console.log(`Fuzzing for ${seconds} s with seed ${seed}.`);
const properties = Object.entries(PROPERTIES);
for (const [name, property] of properties) {
  const interruptAfterTimeLimit = (seconds * 1000) / properties.length;
  const result = fc.check(property, { seed, numRuns: Infinity, interruptAfterTimeLimit });
  console.log(`${String(result.numRuns).padStart(8)} cases: ${name}`);
  if (result.failed) {
    console.error(fc.defaultReportMessage(result), result.errorInstance);
    process.exitCode = 1;
  }
}
