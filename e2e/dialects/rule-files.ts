import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Dialect } from '@/lib/model/scrape';
import type { SetupFix } from '@/lib/model/setup-report';
import { OUR_RULES } from '../lab/options';

const PUBLISHED: Dialect[] = ['confluent', 'example-2_0_0', 'example-kraft', 'strimzi', 'bitnami'];

export const ourRules = (): string => readFileSync(OUR_RULES, 'utf8');

/** Ours, none, and the published files that lie in `$EXPORTER_RULES_DIR` as `<dialect>.yml`. */
export function ruleFiles(): Map<Dialect, string> {
  const dir = process.env.EXPORTER_RULES_DIR;
  const files = new Map<Dialect, string>([
    ['brakelight', ourRules()],
    ['no-rules', '{}'],
  ]);
  for (const dialect of PUBLISHED) {
    const file = dir && join(dir, `${dialect}.yml`);
    if (file && existsSync(file)) files.set(dialect, readFileSync(file, 'utf8'));
    else
      console.log(`Left out ${dialect}: EXPORTER_RULES_DIR names no folder with ${dialect}.yml.`);
  }
  return files;
}

/** Does what the fixes tell their reader to do, as text, to a file that ends with its rules. */
export function pasteFixes(yaml: string, fixes: SetupFix[]): string {
  const indent = /^rules:\n(?:\s*#.*\n|\n)*( *)-/m.exec(yaml)?.[1] ?? '';
  return fixes.reduce((text, fix) => {
    const rules = `${fix.snippet?.replace(/^/gm, indent)}\n`;
    if (fix.text.includes('first under')) return text.replace(/^rules:\n/m, (key) => key + rules);
    return fix.text.includes('last under') ? `${text.trimEnd()}\n${rules}` : text;
  }, yaml);
}
