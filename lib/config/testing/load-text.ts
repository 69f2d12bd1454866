import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '@/lib/model/input-error';
import type { Environment } from '../file/interpolate';
import type { FlagValues } from '../flags';
import { type Config, type SecretSection, loadConfig } from '../load-config';

interface Surroundings {
  flags?: FlagValues;
  env?: Environment;
  /** Files beside the config file, by name. */
  files?: Record<string, string>;
  unread?: SecretSection[];
}

/** Loads this text as the file config.yml. Messages leave out its temporary folder. */
export function loadText(
  yaml: string | Buffer,
  { flags, env = {}, files, unread }: Surroundings = {},
): Config {
  const dir = mkdtempSync(join(tmpdir(), 'brakelight-config-'));
  try {
    for (const [name, text] of Object.entries({ ...files, 'config.yml': yaml })) {
      writeFileSync(join(dir, name), text);
    }
    return loadConfig({ config: join(dir, 'config.yml'), ...flags }, env, unread);
  } catch (error) {
    if (error instanceof InputError) error.message = error.message.replaceAll(`${dir}/`, '');
    throw error;
  } finally {
    rmSync(dir, { recursive: true });
  }
}

/** The message that the user would see. Fails if there is none, or if it would be a crash. */
export function refusalOf(load: () => unknown): string {
  try {
    load();
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
  throw new Error('It was accepted.');
}

/** A file with one cluster, whose further lines start at line 3. */
export const oneCluster = (lines: string): string =>
  `clusters:\n  - bootstrap: kafka:9092\n${lines.replace(/^/gm, '    ')}\n`;
