/** Epoch milliseconds on the database's clock, the only one that every process shares. */
export const NOW = '(extract(epoch FROM statement_timestamp()) * 1000)::bigint';
