import { readFile } from 'node:fs/promises';
import { parse, stringify } from 'yaml';
import { OUR_RULES } from '@/e2e/lab/options';

const readYaml = async (path: string) =>
  parse(await readFile(path, 'utf8')) as Record<string, unknown>;

/** Confluent's rules on our short list of beans: their names, at a cost that a 2 s interval allows. */
export async function cheapConfluentRules(path: string): Promise<string> {
  const { includeObjectNames, excludeObjectNameAttributes } = await readYaml(OUR_RULES);
  return stringify({
    ...(await readYaml(path)),
    startDelaySeconds: 0,
    includeObjectNames,
    excludeObjectNameAttributes,
  });
}
