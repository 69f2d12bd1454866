import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { JSONReport } from '@playwright/test/reporter';
import type { JsonTestResults } from 'vitest/node';
import { ROOT, run, tool } from '../build/run.js';
import type { Prerequisite } from './prerequisites';
import { NOTHING, reconcile, type Tally } from './tally';

export interface Stage {
  needs: Prerequisite[];
  /** Without these it still runs, and the few tests that use them skip themselves. */
  wants?: Prerequisite[];
  /** It runs the product from dist/. */
  built?: true;
  /** No timing matters to it, so it shares the machine with this other stage. */
  beside?: string;
  /** `args` go to the test runner: a filter on file names, or its flags. */
  run(args: string[]): Promise<Tally>;
}

const REPORT = join(ROOT, 'test-results', 'stage.json');

/** Runs programs side by side; each counts as one test. */
const checks =
  (...commands: string[][]) =>
  async (): Promise<Tally> => {
    const results = await Promise.all(commands.map((command) => run(command, { quiet: true })));
    for (const { output } of results) process.stdout.write(output);
    const passed = results.filter(({ ok }) => ok).length;
    return { passed, failed: results.length - passed, skipped: 0 };
  };

async function reported<Report>(command: string[], count: (report: Report) => Tally) {
  rmSync(REPORT, { force: true });
  const { ok } = await run(command, { env: { PLAYWRIGHT_JSON_OUTPUT_FILE: REPORT } });
  const counted = existsSync(REPORT) ? count(JSON.parse(readFileSync(REPORT, 'utf8'))) : NOTHING;
  return reconcile(counted, ok);
}

const vitest =
  (project: string, ...folders: string[]) =>
  (args: string[]) =>
    reported<JsonTestResults>(
      [
        tool('vitest'),
        'run',
        `--project=${project}`,
        '--reporter=default',
        '--reporter=json',
        `--outputFile=${REPORT}`,
        ...folders,
        ...args,
      ],
      (report) => ({
        passed: report.numPassedTests,
        failed: report.numFailedTests,
        skipped: report.numPendingTests + report.numTodoTests,
      }),
    );

const playwright = (project: string) => (args: string[]) =>
  reported<JSONReport>(
    [tool('playwright'), 'test', `--project=${project}`, '--reporter=list,json', ...args],
    ({ stats }) => ({
      passed: stats.expected,
      failed: stats.unexpected + stats.flaky,
      skipped: stats.skipped,
    }),
  );

export const STAGES: Record<string, Stage> = {
  lint: {
    needs: [],
    // The browser leaves a core idle much of the time.
    beside: 'browser',
    run: checks(
      [tool('eslint'), '--max-warnings=0'],
      [tool('prettier'), '--check', '--log-level=warn', '.'],
    ),
  },
  types: { needs: [], beside: 'unit', run: checks([tool('tsc')]) },
  unit: { needs: [], run: vitest('unit*') },
  db: {
    needs: ['PostgreSQL'],
    wants: ['PgBouncer', 'Alertmanager', 'promtool'],
    run: vitest('db'),
  },
  process: { needs: ['PostgreSQL'], wants: ['promtool'], built: true, run: vitest('process') },
  browser: { needs: ['Chromium'], built: true, run: playwright('demo') },
  lab: { needs: ['Java', 'Maven'], built: true, run: vitest('lab') },
  'browser-lab': { needs: ['Chromium', 'Java', 'Maven'], built: true, run: playwright('lab') },
};

const slow = (needs: Prerequisite[], ...folders: string[]): Stage => ({
  needs,
  built: true,
  run: vitest('slow', ...folders),
});

/** These run only when named. */
export const SLOW_STAGES: Record<string, Stage> = {
  slow: slow(['PostgreSQL', 'Chromium', 'Java', 'Maven']),
  faults: slow(['PostgreSQL', 'Chromium'], 'e2e/faults/'),
  packages: slow(['PostgreSQL', 'Java', 'Maven'], 'e2e/packages/'),
  quotas: slow(['Java', 'Maven'], 'e2e/quotas/', 'e2e/topics/'),
  capacity: slow(['Java', 'Maven'], 'e2e/capacity/'),
  tasks: { needs: ['Chromium', 'Java', 'Maven'], built: true, run: playwright('lab-tasks') },
  teams: { needs: ['Chromium', 'Java', 'Maven'], built: true, run: playwright('lab-teams') },
};
