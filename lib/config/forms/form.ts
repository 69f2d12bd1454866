import { z } from 'zod';
import { InputError } from '@/lib/model/input-error';

/** What a form's parser throws. The loader adds where the value came from. */
export const refusal = (message: string) => new InputError('invalid-setting', message);

/** For `.transform`: turns a parser's refusal into an issue at the value's own place. */
export function checked<In, Out>(parse: (value: In) => Out) {
  return (value: In, context: z.core.$RefinementCtx): Out => {
    try {
      return parse(value);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.addIssue({ code: 'custom', message: error.message });
      return z.NEVER;
    }
  };
}

/** Quotes a value for a message, without the credentials or query that a URL may hold. */
export function quoted(value: string): string {
  const safe = value.replace(/^(.*?\/\/)?.*@/s, '$1***@').replace(/\?.+/s, '?***');
  return JSON.stringify(safe.length > 100 ? `${safe.slice(0, 100)}…` : safe);
}
