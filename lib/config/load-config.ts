import { dirname } from 'node:path';
import envPaths from 'env-paths';
import type { z } from 'zod';
import { InputError } from '@/lib/model/input-error';
import { explainIssues, formatPath } from './explain-issue';
import { type ConfigFile, type KeyPath, parseConfigFile } from './file/config-file';
import { type Environment, interpolate } from './file/interpolate';
import { readText } from './file/read-text';
import { type FlagKey, type FlagValues, type Given, given } from './flags';
import { createFileForms } from './forms/file-forms';
import { Refusal, textForm } from './forms/form';
import { applyOverrides, isSection, parseGiven } from './overrides';
import { configSchema } from './schema';

export type Config = z.output<ReturnType<typeof configSchema>> & {
  dataDir: string;
  /** The cluster that `--name` picked. */
  chosenName: string | undefined;
  /** Every secret that was read, to be kept out of all output. */
  secrets: string[];
};

export type SecretSection = 'clusters' | 'auth' | 'alerts';

const readConfigFile = (path: Given): ConfigFile =>
  parseConfigFile(path.value, parseGiven(textForm(readText), path));

/**
 * Flags beat the environment, which beats the file. The `unread` sections are left out, so that
 * a process needs only the secrets that it uses.
 */
export function loadConfig(
  flags: FlagValues,
  env: Environment,
  unread: readonly SecretSection[] = [],
): Config {
  const lookup = (key: FlagKey) => given(key, flags, env);
  const path = lookup('config');
  const file = path && readConfigFile(path);
  const data = file?.data ?? {};
  const origins = isSection(data) ? applyOverrides(data, lookup, env) : new Map<string, string>();
  if (isSection(data)) for (const section of unread) data[section] = undefined;

  const originOf = (at: KeyPath) => origins.get(formatPath(at).replace(/\[\d+\]$/, ''));
  function refuse(at: KeyPath, key: string, problem: string): InputError {
    const place = originOf(at) ?? [file?.placeOf(at), key].filter(Boolean).join(': ');
    return new InputError('invalid-config', `${place}: ${problem}`);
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

  const forms = createFileForms(path ? dirname(path.value) : '.');
  const result = configSchema(forms).safeParse(fillIn(data, []), { reportInput: true });
  if (!result.success) {
    const { at, key, problem } = explainIssues(result.error.issues);
    throw refuse(at, key, problem);
  }
  return {
    ...result.data,
    dataDir: result.data.dataDir ?? envPaths('brakelight', { suffix: '' }).data,
    chosenName: lookup('name')?.value.trim(),
    secrets: [...forms.secrets],
  };
}
