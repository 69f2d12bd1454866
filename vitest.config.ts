import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const project = (name: string, include: string[], test = {}) => ({
  extends: true as const,
  test: { name, include, ...test },
});

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    // Vitest would leave one core free, which on two cores is half.
    maxWorkers: Math.min(availableParallelism(), 8),
    projects: [
      project('unit', ['{app,lib,e2e,scripts}/**/*.test.{ts,tsx}'], {
        exclude: ['**/*.{db,process,lab,slow}.test.ts'],
        testTimeout: 30_000,
      }),
      project('db', ['{app,lib,e2e}/**/*.db.test.ts'], {
        testTimeout: 120_000,
        hookTimeout: 120_000,
      }),
      project('process', ['e2e/**/*.process.test.ts'], {
        testTimeout: 180_000,
        hookTimeout: 120_000,
      }),
      // One lab at a time: two would starve each other of CPU.
      project('lab', ['e2e/**/*.lab.test.ts'], {
        fileParallelism: false,
        testTimeout: 240_000,
        hookTimeout: 240_000,
      }),
      // Too long for `npm test`: see `npm run test:slow`.
      project('slow', ['{app,lib,e2e}/**/*.slow.test.ts'], {
        fileParallelism: false,
        testTimeout: 900_000,
        hookTimeout: 900_000,
      }),
    ],
  },
});
