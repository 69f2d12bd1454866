import type { z } from 'zod';
import type { KeyPath } from './file/config-file';
import { nearMiss } from '@/lib/text/near-miss';
import { configJsonSchema, type JsonSchema } from './schema';

/** Names that Kafka's own tools use for our keys. */
const OTHER_NAMES = new Map([
  ['ssl', 'tls'],
  ['brokers', 'bootstrap'],
  ['servers', 'bootstrap'],
  ['jmx', 'metrics'],
]);

export const formatPath = (path: KeyPath): string =>
  path
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`))
    .join('')
    .replace(/^\./, '');

function sectionsWith(key: string, schema: JsonSchema, path: string[] = []): string[] {
  const { properties = {} } = schema.items ?? schema;
  const below = Object.entries(properties).flatMap(([name, child]) =>
    sectionsWith(key, child, [...path, name]),
  );
  const here = path.length ? `under ${path.join('.')}` : 'at the top level';
  return Object.hasOwn(properties, key) ? [here, ...below] : below;
}

function adviceOnKey(key: string, path: KeyPath): string {
  const root = configJsonSchema();
  const section = path.reduce<JsonSchema | undefined>(
    (schema, step) =>
      typeof step === 'number' ? schema?.items : schema?.properties?.[String(step)],
    root,
  );
  const keys = Object.keys(section?.properties ?? {});
  const homes = sectionsWith(key, root);
  if (keys.includes(key)) return 'Put a colon and a space between the key and its value.';
  if (keys.includes(`${key}s`)) return `Did you mean ${key}s?`;
  if (key === 'groups' && keys.includes('signInGroups'))
    return 'Did you mean consumerGroups, or signInGroups?';
  if (homes.length > 0) return `It belongs ${homes.join(' or ')}.`;
  if (/^(security|sasl|ssl)\./.test(key)) {
    return "Kafka's own settings go in a properties file. Give that as a cluster's clientProperties.";
  }
  const near = nearMiss(OTHER_NAMES.get(key.toLowerCase()) ?? key, keys);
  return near ? `Did you mean ${near}?` : `The keys here are ${keys.join(', ')}.`;
}

function expectation(issue: z.core.$ZodIssue): string {
  if (issue.code === 'too_small') return 'This is empty.';
  if (issue.code !== 'invalid_type' && issue.code !== 'invalid_union') return issue.message;
  if (issue.input === undefined) return 'This is missing.';
  const expected = issue.code === 'invalid_type' ? issue.expected : 'string';
  if (expected === 'array') return 'This must be a list, each entry starting with "- ".';
  if (expected === 'string') {
    return 'This must be a single value. Put quotes around one that holds { }, [ ] or ": ".';
  }
  return 'This must be a section of "key: value" lines.';
}

/** Words the first mistake, without its value, which may be a secret. */
export function explainIssues(issues: z.core.$ZodIssue[]): {
  /** Where to look in the file. */
  at: KeyPath;
  /** What to call it. */
  key: string;
  problem: string;
} {
  // A misspelt key also makes the right one missing; the misspelling is the cause.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  if (!issue) throw new Error('The schema refused the config without a reason.');
  if (issue.code !== 'unrecognized_keys') {
    return { at: issue.path, key: formatPath(issue.path), problem: expectation(issue) };
  }
  const [written = ''] = issue.keys;
  // In `{password:hunter2}` the value is part of the key.
  const key = written.replace(/[:=\s].*/s, '').slice(0, 60);
  return {
    at: [...issue.path, written],
    key: formatPath([...issue.path, key]),
    problem: `Unknown key. ${adviceOnKey(key, issue.path)}`,
  };
}
