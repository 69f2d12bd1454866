import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { z } from 'zod';
import { readText } from '../file/read-text';
import { checked, Refusal, textForm } from './form';

/**
 * The forms that depend on one load: paths start at `baseDir`, and every secret that is read is
 * added to `secrets`, so that output can be cleaned of it.
 */
export function createFileForms(baseDir: string) {
  const secrets = new Set<string>();
  const keep = (secret: string) => {
    secrets.add(secret);
    return secret;
  };
  const locate = (path: string) => resolve(baseDir, path.replace(/^~(?=\/|$)/, homedir()));

  function pemFile(path: string): string {
    if (path.includes('-----BEGIN')) throw new Refusal('Give the path of a file, not its text.');
    if (/\.(jks|p12|pfx|(key|trust)store)$/i.test(path)) {
      throw new Refusal(`${path} is a key store. Export it as PEM, with keytool or openssl.`);
    }
    const pem = readText(locate(path));
    if (!pem.includes('-----BEGIN ')) throw new Refusal(`${locate(path)} is not in PEM format.`);
    return pem;
  }

  function secretFile(path: string): string {
    const secret = readText(locate(path)).replace(/[\r\n]+$/, '');
    if (!secret) throw new Refusal(`${locate(path)} is empty.`);
    return keep(secret);
  }

  return {
    secrets,
    keep,
    path: textForm(locate),
    pemFile: textForm(pemFile),
    secret: z.string().min(1).transform(checked(keep)),
    secretFile: textForm(secretFile).describe('The same, read from a file.'),
  };
}

export type FileForms = ReturnType<typeof createFileForms>;

/** The secret that a section gives as `key`, or as `keyFile`. */
export function secretOf<Key extends string>(
  section: Partial<Record<NoInfer<Key | `${Key}File`>, string>>,
  key: Key,
): string | undefined {
  const [direct, fromFile] = [section[key], section[`${key}File`]];
  if (direct !== undefined && fromFile !== undefined) {
    throw new Refusal(`Give ${key} or ${key}File, not both.`, [`${key}File`]);
  }
  return direct ?? fromFile;
}
