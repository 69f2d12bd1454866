import { readFileSync, statSync } from 'node:fs';
import { formatBytes } from '@/lib/model/units';
import { Refusal } from '../forms/form';

const MAX_FILE_BYTES = 2 ** 20;
const REASONS: Record<string, string> = {
  ENOENT: 'does not exist',
  EACCES: 'may not be read by this user',
  EISDIR: 'is a folder, not a file',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'is not UTF-8 text',
};

export function readText(path: string): string {
  try {
    if (statSync(path).size <= MAX_FILE_BYTES) {
      return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    }
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    throw new Refusal(`${path} ${REASONS[code] ?? `cannot be read (${code})`}.`);
  }
  throw new Refusal(`${path} is larger than the limit of ${formatBytes(MAX_FILE_BYTES)}.`);
}
