import { parseArgs } from 'node:util';
import { compareCosts } from './broker-cost';
import { compareReporter, type Run } from './compare-dialects';
import { compareExporter, compareOpenTelemetry } from './compare-pages';
import { ruleFiles } from './rule-files';

const PARTS: Record<string, (run: Run) => Promise<void>> = {
  'exporter-1': (run) => compareExporter(run, '1.0.1'),
  'exporter-0': (run) => compareExporter(run, '0.20.0'),
  opentelemetry: compareOpenTelemetry,
  reporter: compareReporter,
  cost: compareCosts,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    'save-fixtures': { type: 'boolean', default: false },
  },
});

const run: Run = {
  files: ruleFiles(),
  savesFixtures: values['save-fixtures'],
  async check(name, prove) {
    const result = await prove().catch((error: Error) => {
      process.exitCode = 1;
      return `FAILED: ${error.message}`;
    });
    console.log(name.padEnd(34), result);
  },
};

for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  const part = PARTS[name];
  if (!part)
    throw new Error(`There is no part "${name}". Choose from: ${Object.keys(PARTS).join(', ')}.`);
  await part(run);
}
