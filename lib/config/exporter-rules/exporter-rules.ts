import { isEqual, isPlainObject, uniqWith } from 'es-toolkit';
import { parseAllDocuments } from 'yaml';
import { z } from 'zod';
import type { ExporterRule, ExporterRules } from '@/lib/model/exporter-rules';
import { formatPath } from '../explain-issue';
import { textIn } from '../file/read-text';
import type { FileForms } from '../forms/file-forms';
import { checked, FileRefusal } from '../forms/form';
import { javaRegex } from './java-regex';

/** The exporter reads YAML 1.1. */
const flag = z
  .string()
  .optional()
  .transform((text = '') => /^(true|yes|on)$/i.test(text));
const objectNames = z.array(z.string()).nullish();
const attributeLists = z.record(z.string(), z.array(z.string())).nullish();

const ruleKeys = z.object({
  pattern: z.string().optional(),
  name: z.string().optional(),
  labels: z.record(z.string(), z.string().nullable()).nullish(),
  value: z.string().nullish(),
  valueFactor: z.coerce.number().default(1),
  attrNameSnakeCase: flag,
  cache: flag,
  type: z.string().nullish(),
});

const fileKeys = z.object({
  lowercaseOutputName: flag,
  includeObjectNames: objectNames,
  whitelistObjectNames: objectNames,
  excludeObjectNames: objectNames,
  blacklistObjectNames: objectNames,
  includeObjectNameAttributes: attributeLists,
  excludeObjectNameAttributes: attributeLists,
  rules: z.array(ruleKeys).optional(),
});

const OWN_KEYS = [
  ...Object.keys(fileKeys.shape),
  ...['lowercaseOutputLabelNames', 'startDelaySeconds', 'hostPort', 'jmxUrl', 'httpServer'],
];
const HOLDS_RULES = new RegExp(`(^|[\\s"{])(${OWN_KEYS.join('|')})"? *:`);

/** `badLine` is where the text stops being YAML. The parser's message could quote a password. */
function documentsIn(text: string): { documents: unknown[]; badLine?: number } {
  const options = {
    schema: 'failsafe',
    merge: true,
    uniqueKeys: false,
    logLevel: 'silent',
  } as const;
  const parsed = [...parseAllDocuments(text, { ...options, customTags: ['null'] })];
  const [error] = parsed.flatMap(({ errors }) => errors);
  if (error) return { documents: [], badLine: error.linePos?.[0].line ?? 1 };
  try {
    return { documents: parsed.map((document): unknown => document.toJS()) };
  } catch {
    return { documents: [], badLine: 1 };
  }
}

/** Rule files at any depth, also as text within YAML: in a ConfigMap, or in a chart's values. */
function ruleFilesIn(node: unknown, seen = new Set<unknown>()): object[] {
  if (seen.has(node)) return [];
  seen.add(node);
  if (typeof node === 'string') {
    return HOLDS_RULES.test(node) ? ruleFilesIn(documentsIn(node).documents, seen) : [];
  }
  if (Array.isArray(node)) return node.flatMap((item) => ruleFilesIn(item, seen));
  if (!isPlainObject(node)) return [];
  // Kubernetes and Prometheus have keys named `rules` too.
  const rules: unknown = node.rules;
  const isForeign =
    Array.isArray(rules) && rules.length > 0 && !rules.some((rule) => 'pattern' in Object(rule));
  if (!isForeign && OWN_KEYS.some((key) => key in node)) return [node];
  const inner = Object.entries(node).filter(([key]) => key !== 'metadata');
  return inner.flatMap(([, value]) => ruleFilesIn(value, seen));
}

function onlyRuleFile(text: string, path: string): object {
  const { documents, badLine } = documentsIn(text);
  if (badLine) {
    const hint = text.includes('{{') ? 'If it is a template, give the file made from it.' : '';
    const cause = /^ *\t/m.test(text) ? 'Indent with spaces, not tabs.' : hint;
    throw new FileRefusal(`${path}:${badLine} is not valid YAML. ${cause}`.trim());
  }
  if (documents.every((each) => !each || isEqual(each, {}))) return {};
  const all = uniqWith(ruleFilesIn(documents), isEqual);
  const forBrokers = all.filter((file) =>
    /kafka\W{1,4}(server|network|\(?\\*w)/.test(JSON.stringify(file)),
  );
  const [only, ...others] = forBrokers.length > 0 ? forBrokers : all;
  if (!only) throw new FileRefusal(`${path} holds no rules of the Prometheus JMX exporter.`);
  if (others.length === 0) return only;
  throw new FileRefusal(`${path} holds ${others.length + 1} rule files. Give only the brokers'.`);
}

function ruleOf(written: z.output<typeof ruleKeys>, place: string): ExporterRule {
  const { pattern, labels, value, type, ...rest } = written;
  try {
    return {
      ...rest,
      pattern: pattern === undefined ? undefined : javaRegex(`^.*(?:${pattern}).*$`),
      labels: Object.entries(labels ?? {}).map(([name, text]) => [name, text ?? '']),
      value: value || undefined,
      isCounter: type === 'COUNTER',
    };
  } catch (error) {
    const cause = (error as Error).message.split(': ').at(-1);
    throw new FileRefusal(`${place} has a pattern that cannot be used: ${cause}.`);
  }
}

export function parseExporterRules(text: string, path: string): ExporterRules {
  const { data: file, error } = fileKeys.safeParse(onlyRuleFile(text, path));
  if (!file) {
    const [issue] = error.issues;
    throw new FileRefusal(`${path}: ${formatPath(issue?.path ?? [])}: ${issue?.message}.`);
  }
  const listOf = (...keys: Extract<keyof typeof file, `${string}ObjectNames`>[]) =>
    keys.flatMap((key) => (file[key] ? { key, patterns: file[key] } : []))[0] ?? null;
  return {
    path,
    lowercaseOutputName: file.lowercaseOutputName,
    include: listOf('includeObjectNames', 'whitelistObjectNames'),
    exclude: listOf('excludeObjectNames', 'blacklistObjectNames'),
    includeAttributes: file.includeObjectNameAttributes ?? {},
    excludeAttributes: file.excludeObjectNameAttributes ?? {},
    rules: file.rules?.map((rule, index) => ruleOf(rule, `${path}: rule ${index + 1}`)) ?? null,
  };
}

export const exporterRulesForm = (forms: FileForms) =>
  forms.path.transform(checked((path) => parseExporterRules(textIn(forms.read(path), path), path)));
