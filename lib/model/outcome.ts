export type FailureCode =
  | 'dns'
  | 'refused'
  | 'timeout'
  | 'disconnected'
  | 'tls-expected'
  | 'plaintext-expected'
  | 'tls-certificate'
  | 'authentication'
  | 'not-authorized'
  | 'advertised-listener'
  | 'wrong-protocol'
  | 'rmi-port'
  | 'html-page'
  | 'http-status'
  | 'redirect'
  | 'garbled'
  | 'cut-short'
  | 'frozen'
  | 'wrong-broker'
  | 'no-kafka-metrics'
  | 'target-down'
  | 'stale'
  | 'partial'
  | 'ambiguous'
  | 'limit'
  | 'unsupported'
  | 'other';

/** Why a source gave nothing. The message names the cause and never holds a secret. */
export interface Failure {
  code: FailureCode;
  message: string;
}

/** Sources return failures as data, so that each one fails alone and is stored with its cause. */
export type Outcome<T> = { ok: true; value: T } | { ok: false; failure: Failure };

export const succeeded = <T>(value: T): Outcome<T> => ({ ok: true, value });

export const failed = (code: FailureCode, message: string): Outcome<never> => ({
  ok: false,
  failure: { code, message },
});

export const valueOrNull = <T>(outcome: Outcome<T> | null | undefined): T | null =>
  outcome?.ok ? outcome.value : null;
