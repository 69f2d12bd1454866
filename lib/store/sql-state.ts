export const NO_SUCH_PARTITION = '23514';
export const LOCK_NOT_AVAILABLE = '55P03';
export const QUERY_CUT_OFF = '57014';

export const sqlState = (error: unknown): unknown => (error as { code?: unknown } | null)?.code;
