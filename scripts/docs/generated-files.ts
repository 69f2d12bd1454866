import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { configJsonSchema } from '@/lib/config/schema';
import { ruleFile } from '@/lib/jmx-exporter-client/rule-file';
import { ROOT } from '../build/run.js';
import { commandFlags } from './command-reference';
import { flagTable, keyTables } from './config-reference';
import { metricTable } from './metric-reference';
import { signalTables } from './signal-reference';

/** Replaces what stands between `<!-- NAME: … -->` and `<!-- end -->`. */
function withBlocks(path: string, blocks: Record<string, string>): string {
  return Object.entries(blocks).reduce(
    (page, [name, text]) => {
      const block = new RegExp(`(<!-- ${name}:.*?-->).*?(<!-- end -->)`, 's');
      if (!block.test(page)) throw new Error(`${path} has no block named ${name}.`);
      return page.replace(block, (_, start, end) => `${start}\n\n${text}\n\n${end}`);
    },
    readFileSync(path, 'utf8'),
  );
}

/** The runbook's headings as a type, so that a cause without an entry fails the type check. */
function runbookEntries(): string {
  const runbook = readFileSync(join(ROOT, 'docs/reference/findings.md'), 'utf8');
  const entries = [...runbook.matchAll(/^## ([a-z-]+)$/gm)].map(([, kind]) => `'${kind}'`);
  return `// Made from docs/reference/findings.md by \`npm run docs\`.\nexport type RunbookEntry = ${entries.join(' | ')};\n`;
}

const GENERATORS: Record<string, (path: string) => string> = {
  'docs/reference/configuration.md': (path) =>
    withBlocks(path, { flags: flagTable(), keys: keyTables() }),
  'docs/reference/commands.md': (path) => withBlocks(path, { flags: commandFlags() }),
  'docs/reference/metrics.md': (path) => withBlocks(path, { metrics: metricTable() }),
  'docs/config.schema.json': () => JSON.stringify(configJsonSchema()),
  'docs/reference/signals.md': (path) => withBlocks(path, { signals: signalTables() }),
  'app/runbook/entries.ts': runbookEntries,
  'docker/jmx-exporter.yml': ruleFile,
};

/** Each file that `npm run docs` writes, with the text that it should have. */
export const generatedFiles = () =>
  Promise.all(
    Object.entries(GENERATORS).map(async ([name, generate]) => {
      const path = join(ROOT, name);
      const text = await format(generate(path), { ...(await resolveConfig(path)), filepath: path });
      return { path, text };
    }),
  );
