// `npm run bench -- [PART…] [--speed N] [--short] [--capture FILE] [--baseline DIR] [--backfill DURATION] [--profile DIR]`.
// Linux only. See docs/performance.md.
import { cpus, totalmem } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { admin } from './parts/admin';
import { backfill } from './parts/backfill';
import { browser } from './parts/browser';
import { churn } from './parts/churn';
import { clusters } from './parts/clusters';
import { embedded } from './parts/embedded';
import { headline } from './parts/headline';
import { history } from './parts/history';
import { lists } from './parts/lists';
import { scale } from './parts/scale';
import { Bed } from './support/bed';
import { printTable, type Part, type Row } from './support/rows';

const PARTS = new Map<string, Part>(
  Object.entries({
    ...{ headline, clusters, admin, churn, scale },
    ...{ history, lists, embedded, browser, backfill },
  }),
);

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    short: { type: 'boolean' },
    baseline: { type: 'string' },
    capture: { type: 'string' },
    speed: { type: 'string' },
    backfill: { type: 'string' },
    profile: { type: 'string' },
  },
});
const speed = values.speed === undefined ? undefined : Number(values.speed);
if (speed !== undefined && !(speed >= 1)) refuse('--speed takes a number, 1 at the least.');
if (process.platform !== 'linux') refuse('The benchmark reads /proc, and so needs Linux.');
const chosen = (positionals.length > 0 ? positionals : [...PARTS.keys()]).map((name) => ({
  name,
  run:
    PARTS.get(name) ??
    refuse(`There is no part "${name}". Choose from: ${[...PARTS.keys()].join(', ')}.`),
}));

const bed = new Bed(
  values.profile ? ['--cpu-prof', `--cpu-prof-dir=${resolve(values.profile)}`] : [],
);
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => void bed.close().finally(() => process.exit(130)));
}

const rows: Row[] = [];
for (const { name, run } of chosen) {
  const startedAt = Date.now();
  console.error(`Running ${name}…`);
  try {
    rows.push(...(await run(bed, { ...values, speed })));
  } catch (error) {
    console.error(error);
    rows.push({ what: name, figure: 'failed', target: { text: 'runs', met: false } });
  }
  await bed.close();
  console.error(`${name} took ${Math.round((Date.now() - startedAt) / 1000)} s`);
}

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`\n${cpus().length} cores (${cpus()[0]?.model}), ${memory}, Node ${process.version}\n`);
printTable(rows);
process.exitCode = rows.some(({ target }) => target?.met === false) ? 1 : 0;
