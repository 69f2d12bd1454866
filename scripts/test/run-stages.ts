import { formatDuration } from '@/lib/model/units';
import { ensureBuilt, generateDatabaseClient } from '../build/ensure-built.js';
import { fetchLabJars, installLine, provide } from './prerequisites';
import { SLOW_STAGES, type Stage, STAGES } from './stages';
import { formatTally, NOTHING, type Tally, total } from './tally';

const KNOWN = { ...STAGES, ...SLOW_STAGES };

const words = process.argv.slice(2);
const [asked, runnerArgs] = words.includes('--')
  ? [words.slice(0, words.indexOf('--')), words.slice(words.indexOf('--') + 1)]
  : [words, []];
const unknown = asked.find((name) => !Object.hasOwn(KNOWN, name));
if (unknown) {
  console.error(`There is no stage ${unknown}. The stages: ${Object.keys(KNOWN).join(', ')}.`);
  process.exit(2);
}
const stages = asked.length
  ? Object.entries(KNOWN).filter(([name]) => asked.includes(name))
  : Object.entries(STAGES);

const rows: string[] = [];
const tallies: Tally[] = [];
const row = (name: string, startedAt: number, outcome = '') =>
  rows.push(
    `${name.padEnd(12)}${formatDuration(performance.now() - startedAt).padStart(12)}  ${outcome}`,
  );

const needs = [...new Set(stages.flatMap(([, stage]) => [...stage.needs, ...(stage.wants ?? [])]))];
const [missing] = await Promise.all([
  provide(needs),
  stages.some(([, { built }]) => built) ? ensureBuilt() : generateDatabaseClient(),
]);
row('set-up', 0);

async function runStage([name, stage]: [string, Stage]): Promise<void> {
  const startedAt = performance.now();
  const lacking = stage.needs.filter((need) => missing.includes(need));
  console.log(`\n== ${name}`);
  const tally = lacking.length ? { ...NOTHING, skipped: 1 } : await stage.run(runnerArgs);
  tallies.push(tally);
  const outcome = lacking.length ? `SKIPPED: needs ${lacking.join(', ')}` : formatTally(tally);
  row(name, startedAt, outcome);
}

const runsLab = needs.includes('Maven') && !missing.includes('Maven') && !missing.includes('Java');
// A lab tries again, and then fails its own stage.
const jars = runsLab && fetchLabJars().catch(console.error);
const turnOf = ([name, { beside }]: [string, Stage]) =>
  stages.some(([other]) => other === beside) ? beside : name;
for (const entry of stages.filter((each) => turnOf(each) === each[0])) {
  if (entry[1].needs.includes('Maven')) await jars;
  await Promise.all(stages.filter((each) => turnOf(each) === entry[0]).map(runStage));
}
row('all', 0);

const sum = total(tallies, { skipsFail: Boolean(process.env.CI) });
console.log(`\n${rows.join('\n')}\n`);
if (missing.length) console.log(`To run what was skipped:\n  ${installLine(missing)}\n`);
console.log(formatTally(sum));
process.exitCode = sum.failed > 0 ? 1 : 0;
