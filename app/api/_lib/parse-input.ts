import type { z } from 'zod';
import { InputError } from '@/lib/model/input-error';

/** Refuses with each field at fault and what is wrong with it. */
export function parseInput<T>(schema: z.ZodType<T>, given: unknown): T {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(
    ({ path, message }) => `${path.join('.') || 'The body'}: ${message.replace(/\.$/, '')}.`,
  );
  throw new InputError('invalid-parameter', problems.join(' '));
}
