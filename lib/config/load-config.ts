import { dirname, resolve } from 'node:path';
import envPaths from 'env-paths';
import { pickBy } from 'es-toolkit';
import type { z } from 'zod';
import { InputError } from '@/lib/model/input-error';
import type { QuotaTool } from '@/lib/model/quota';
import { looksLikeProperties } from './client-properties/properties-file';
import { explainIssues, formatPath } from './explain-issue';
import { type ConfigFile, type KeyPath, parseConfigFile } from './file/config-file';
import { type Environment, interpolate } from './file/interpolate';
import { readBytes, textIn } from './file/read-text';
import { type FlagKey, type FlagValues, type Given, given } from './flags';
import { createFileForms } from './forms/file-forms';
import { quoted, Refusal, textForm } from './forms/form';
import { applyOverrides, isSection, parseGiven, type Section } from './overrides';
import { FILE_PROBLEM, loadCluster, type Parse, secretRenewals } from './renewed-parts';
import type { FileVersions, Renewal } from './renewals';
import { configSchema } from './schema';
import { quotaToolForm } from './sections/cluster';

export type Config = z.output<ReturnType<typeof configSchema>> & {
  dataDir: string;
  /** The variables from which psql, too, takes what `databaseUrl` leaves out. */
  databaseEnv: Environment;
  /** The absolute path of the config file. */
  filePath: string | null;
  /** The cluster that `--name` picked. */
  chosenName: string | undefined;
  /** `--quota-tool`, for the demo, which has no entry to take it. */
  demoQuotaTool: QuotaTool | undefined;
  /** Every secret that was read, to be kept out of all output. */
  secrets: string[];
  /** Each keeps a part of this config up to date with its files. */
  renewals: Renewal[];
};

export type SecretSection = 'clusters' | 'auth' | 'alerts';

function readConfigFile(given: Given): ConfigFile {
  const form = textForm((path) => {
    const bytes = readBytes(path);
    if (!looksLikeProperties(bytes)) return textIn(bytes, path);
    throw new Refusal(
      `${path} is a Kafka client properties file. Give it with --command-config instead.`,
    );
  });
  return parseConfigFile(given.value, parseGiven(form, given));
}

/**
 * Flags beat the environment, which beats the file. The `unread` sections are left out, so that
 * a process needs only the secrets that it uses. With `waitsForFiles`, a file that one cluster of
 * the config file cannot use is noted in its `fileProblem`, and is no error.
 */
export function loadConfig(
  flags: FlagValues,
  env: Environment,
  unread: readonly SecretSection[] = [],
  { waitsForFiles = false } = {},
): Config {
  const lookup = (key: FlagKey) => given(key, flags, env);
  const path = lookup('config');
  const file = path && readConfigFile(path);
  const data = file?.data ?? {};
  const origins = isSection(data) ? applyOverrides(data, lookup, env) : new Map<string, string>();
  if (isSection(data)) for (const section of unread) data[section] = undefined;
  if (isSection(data) && unread.includes('auth') && Array.isArray(data.teams)) {
    for (const team of data.teams.filter(isSection)) team.tokens = undefined;
  }

  const originOf = (at: KeyPath) => origins.get(formatPath(at).replace(/\[\d+\]$/, ''));
  function refuse(at: KeyPath, key: string, problem: string, code = 'invalid-config') {
    const place = originOf(at) ?? [file?.placeOf(at), key].filter(Boolean).join(': ');
    return new InputError(code, `${place}: ${problem}`);
  }

  /** Also turns a key without a value into one that is not set. */
  function fillIn(value: unknown, at: KeyPath): unknown {
    if (Array.isArray(value)) return value.map((item, index) => fillIn(item, [...at, index]));
    if (isSection(value)) {
      const entries = Object.entries(value);
      return Object.fromEntries(entries.map(([key, item]) => [key, fillIn(item, [...at, key])]));
    }
    if (typeof value !== 'string' || originOf(at)) return value ?? undefined;
    try {
      return interpolate(value, env);
    } catch (error) {
      throw error instanceof Refusal ? refuse(at, formatPath(at), error.message) : error;
    }
  }

  const secrets: string[] = [];
  const baseDir = resolve(path ? dirname(path.value) : '.');
  const parse: Parse = (section, value, under, files) => {
    const forms = createFileForms(baseDir, env, secrets);
    const result = section(forms).safeParse(value, { reportInput: true });
    files?.clear();
    forms.files.forEach((version, name) => files?.set(name, version));
    if (result.success) return result.data;
    const issues = result.error.issues.map((each) => ({ ...each, path: [...under, ...each.path] }));
    // A mistake in the config itself comes first, as no file can mend it.
    const mistakes = issues.filter((each) => !(each.code === 'custom' && each.params?.isInFile));
    const { at, key, problem } = explainIssues(mistakes.length > 0 ? mistakes : issues);
    throw refuse(at, key, problem, mistakes.length > 0 ? undefined : FILE_PROBLEM);
  };

  const filled = fillIn(data, []) as Section;
  const files: FileVersions = new Map();
  const entries: unknown[] | null = Array.isArray(filled.clusters) ? filled.clusters : null;
  const rest = parse(configSchema, entries ? { ...filled, clusters: [] } : filled, [], files);
  const clusters = (entries ?? []).map((written, index) => {
    const at = ['clusters', index];
    // Whoever typed a flag is there to read the answer.
    const mayWait =
      waitsForFiles &&
      !['clientProperties', 'exporterRules'].some((key) =>
        originOf([...at, key])?.startsWith('--'),
      );
    return loadCluster(parse, written, at, mayWait);
  });
  clusters.forEach(({ settings: { name } }, index) => {
    if (clusters.findIndex(({ settings }) => settings.name === name) === index) return;
    const at = ['clusters', index, 'name'];
    throw refuse(at, formatPath(at), `Two clusters are named ${quoted(name)}.`);
  });
  const tool = lookup('quotaTool');
  const config: Config = {
    ...rest,
    clusters: clusters.map(({ settings }) => settings),
    dataDir: rest.dataDir ?? envPaths('brakelight', { suffix: '' }).data,
    databaseEnv: pickBy(env, (_, name) => /^(PG[A-Z_]+|HOME|SSL_CERT_FILE)$/.test(name)),
    filePath: path ? resolve(path.value) : null,
    chosenName: lookup('name')?.value.trim(),
    demoQuotaTool: tool && parseGiven(quotaToolForm, tool),
    secrets,
    renewals: clusters.map(({ renewal }) => renewal),
  };
  config.renewals.push(...secretRenewals(parse, filled, config, files));
  return config;
}
