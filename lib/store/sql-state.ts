export const NO_SUCH_PARTITION = '23514';
export const NOT_PERMITTED = '42501';
export const NAME_TAKEN = '42P07';
export const DISK_FULL = '53100';
export const LOCK_NOT_AVAILABLE = '55P03';
export const QUERY_CUT_OFF = '57014';
export const IO_ERROR = '58030';

/** Connections, deadlocks, resources, locks, shutdowns, I/O, and a server that is read-only for now. */
const PASSING = /^(08|40|53|55|57|58|25006|25P03)/;

interface DriverError {
  code?: unknown;
  meta?: { driverAdapterError?: { cause?: { originalCode?: unknown } } };
}

/** Also from inside Prisma's wrapping. */
export function sqlState(error: unknown): unknown {
  const { code, meta } = (error ?? {}) as DriverError;
  return meta?.driverAdapterError?.cause?.originalCode ?? code;
}

export const isCutOff = (error: unknown): boolean => sqlState(error) === QUERY_CUT_OFF;
export const isDiskFull = (error: unknown): boolean => sqlState(error) === DISK_FULL;

/** The fault lies with the database's state and not with the statement, so it is worth repeating. */
export const isPassing = (error: unknown): boolean => PASSING.test(String(sqlState(error)));

export const sqlError = (code: string, message: string): Error =>
  Object.assign(new Error(message), { code });
