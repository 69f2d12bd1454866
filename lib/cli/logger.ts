import type { Logger } from '@/lib/model/logger';
import { errorMessage } from './error-message';
import { maskSecrets, oneLine, print } from './terminal';

interface LoggerOptions {
  logFormat?: 'text' | 'json';
  secrets: readonly string[];
}

export function createLogger({ logFormat, secrets }: LoggerOptions, write = print): Logger {
  const asText = logFormat ? logFormat === 'text' : process.stdout.isTTY;
  const cleaned = (_key: string, value: unknown) => {
    const plain = value instanceof Error || typeof value === 'bigint' ? errorMessage(value) : value;
    return typeof plain === 'string' ? maskSecrets(plain, secrets) : plain;
  };
  const json = (value: unknown) => JSON.stringify(value, cleaned);

  const log =
    (level: keyof Logger) =>
    (message: string, fields: Record<string, unknown> = {}) => {
      const head = { time: new Date().toISOString(), level, message };
      if (!asText) return write(json({ ...head, ...fields, ...head }));
      const pairs = Object.entries(fields)
        .filter(([, value]) => value !== undefined)
        .map(([key, value]) => `${key}=${json(value).replace(/^"([^\s"\\]+)"$/, '$1')}`);
      const text = oneLine(maskSecrets(message, secrets));
      write([head.time, level.toUpperCase().padEnd(5), text, ...pairs].join(' '));
    };
  return { info: log('info'), warn: log('warn'), error: log('error') };
}
