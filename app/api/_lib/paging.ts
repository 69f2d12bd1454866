import { z } from 'zod';
import { InputError } from '@/lib/model/input-error';
import { MAX_SPAN_MS, type TimeRange } from '@/lib/model/time-range';

const MAX_LIMIT = 10_000;

export const pagingQuery = {
  limit: z.coerce.number().int().min(1).max(MAX_LIMIT).default(1000),
  cursor: z.string().optional().describe('`nextCursor` of the previous reply.'),
};

export const nextCursor = z.string().nullable().describe('Null on the last page.');

/** It holds the first page's range, so that later pages do not slide along with `now`. */
export interface Cursor {
  position: number;
  range: TimeRange;
}

export const writeCursor = ({ position, range }: Cursor): string =>
  Buffer.from([position, range.from, range.to].join()).toString('base64url');

/** Without a cursor, the start of `range`. */
export function readCursor(cursor: string | undefined, range: TimeRange): Cursor {
  if (!cursor) return { position: 0, range };
  const match = /^(\d{1,15}),(\d{1,14}),(\d{1,14})$/.exec(
    Buffer.from(cursor, 'base64url').toString(),
  );
  const [position = 0, from = 1, to = 0] = match?.slice(1).map(Number) ?? [];
  if (from > to || to - from > MAX_SPAN_MS) {
    throw new InputError(
      'invalid-cursor',
      'cursor is not one that this API gave out. Pass nextCursor unchanged.',
    );
  }
  return { position, range: { from, to } };
}
