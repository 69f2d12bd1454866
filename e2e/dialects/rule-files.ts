import { readdirSync, readFileSync } from 'node:fs';
import { join, parse as parsePath } from 'node:path';
import { isSeq, parse, parseDocument } from 'yaml';
import type { SetupFix } from '@/lib/model/setup-report';
import { OUR_RULES } from '../lab/options';

export const ourRules = (): string => readFileSync(OUR_RULES, 'utf8');

/** Ours, none, and every file in `$EXPORTER_RULES_DIR`, by name. */
export function ruleFiles(): Map<string, string> {
  const dir = process.env.EXPORTER_RULES_DIR;
  if (!dir) console.log('EXPORTER_RULES_DIR is not set, so no published rule file is tried.');
  const published = (dir ? readdirSync(dir) : [])
    .filter((file) => /\.ya?ml$/.test(file))
    .map((file) => [parsePath(file).name, readFileSync(join(dir ?? '', file), 'utf8')] as const);
  return new Map([['brakelight', ourRules()], ['no-rules', '{}'], ...published]);
}

/** Does what the fixes tell their reader to do. */
export function pasteFixes(yaml: string, fixes: SetupFix[]): string {
  const file = parseDocument(yaml, { uniqueKeys: false });
  const listOf = (...keys: string[]) => keys.map((key) => file.get(key)).find(isSeq)?.items ?? [];
  const rules = listOf('rules');
  for (const { text, snippet } of fixes) {
    if (!snippet?.startsWith('- ')) continue;
    const items = parse(snippet) as unknown[];
    if (text.includes('first under')) rules.unshift(...items);
    else if (text.includes('last under')) rules.push(...items);
    else if (/include|whitelist/.test(text))
      listOf('includeObjectNames', 'whitelistObjectNames').push(...items);
    else {
      const excluded = listOf('excludeObjectNames', 'blacklistObjectNames');
      excluded.splice(0, Infinity, ...excluded.filter((one) => !items.includes(String(one))));
    }
  }
  return file.toString({ lineWidth: 0 });
}
