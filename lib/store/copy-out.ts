import type pg from 'pg';

export type NumericValue = number | readonly number[] | null;

/** The signature, flags and extension length that come before the first row. */
const FILE_HEADER_BYTES = 19;
/** The number of columns, and the length of the first. */
const ROW_HEADER_BYTES = 6;

function literal(value: NumericValue | undefined): string {
  if (value == null) return 'NULL';
  return typeof value === 'number' ? `'${value}'` : `'{${value.map(Number).join()}}'`;
}

/**
 * The rows of a query that has one `bytea` column. The driver would take them as text, at four
 * times the cost on both sides. `COPY` has no parameters, so only numbers may stand for them.
 */
export async function copyOut(
  client: pg.Client,
  query: string,
  values: NumericValue[],
): Promise<Buffer[]> {
  const rows: Buffer[] = [];
  let start = FILE_HEADER_BYTES + ROW_HEADER_BYTES;
  // The server sends a message for each row, and the driver reuses the memory of each.
  function take({ chunk }: { chunk: Buffer }) {
    if (chunk.length >= start) rows.push(Buffer.from(chunk.subarray(start)));
    start = ROW_HEADER_BYTES;
  }
  const text = query.replace(/\$(\d+)/g, (_, place: string) => literal(values[Number(place) - 1]));
  client.connection.on('copyData', take);
  try {
    await client.query(`COPY (${text}) TO STDOUT (FORMAT binary)`);
    return rows;
  } finally {
    client.connection.off('copyData', take);
  }
}
