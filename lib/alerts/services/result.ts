/** A `problem` is stored, logged and shown, so it never holds an address or a credential. */
export type SendResult =
  | { outcome: 'sent'; problem: string | null }
  /** Trying again would change nothing. */
  | { outcome: 'refused'; problem: string }
  /** `pauseMs` is set where the service asks the whole route to slow down. */
  | { outcome: 'retry'; problem: string; pauseMs: number | null };

export interface Attempt {
  timeoutMs: number;
  /** Asked just before the message leaves. False once another process may have taken it over. */
  mayStart(): boolean;
}

export const retry = (problem: string): SendResult => ({
  outcome: 'retry',
  problem,
  pauseMs: null,
});

const NETWORK_PROBLEMS: [RegExp, string][] = [
  [/Proxy response/, 'The proxy refused to connect to it.'],
  [/ENOTFOUND|EAI_AGAIN|EDNS/, 'The host name does not resolve.'],
  [/ECONNREFUSED/, 'The connection was refused.'],
  [/E(HOST|NET)UNREACH/, 'There is no route to the host.'],
  [/TIMEOUT|TIMEDOUT|ABORT|UND_ERR_DESTROYED/i, 'It did not answer in time.'],
  [
    /CERT|UNABLE_TO_VERIFY/i,
    'Its TLS certificate is not trusted, has expired or is for another name.',
  ],
  [/ERR_SSL|wrong version|ETLS/, 'TLS could not be set up. Check that this port speaks it.'],
  [
    /ECONNRESET|EPIPE|UND_ERR_SOCKET|ECONNECTION|ESOCKET/,
    'The connection was closed before an answer came.',
  ],
];

/** In our own words, because the error's may quote the address. */
export function networkProblem(error: unknown): string {
  const { code, name, message } = error as NodeJS.ErrnoException;
  const known = NETWORK_PROBLEMS.find(([pattern]) => pattern.test(`${code} ${name} ${message}`));
  return known?.[1] ?? `The exchange failed (${code ?? name}).`;
}
