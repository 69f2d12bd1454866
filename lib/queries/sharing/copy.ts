// Roughly what V8 takes.
const SLOT_BYTES = 8;
const HEADER_BYTES = 24;

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

/**
 * A deep copy of plain data, and about how much memory it holds. `structuredClone` takes longer
 * than the reads whose results this copies.
 */
export function copyOf<Data>(data: Data): { copy: Data; bytes: number } {
  let bytes = 0;
  function count(value: unknown): void {
    bytes += SLOT_BYTES;
    if (typeof value === 'string') bytes += HEADER_BYTES + value.length;
    else if (typeof value === 'number' && !Number.isInteger(value)) bytes += 2 * SLOT_BYTES;
  }
  function copy(value: unknown): unknown {
    count(value);
    if (!isObject(value)) return value;
    bytes += HEADER_BYTES;
    if (Array.isArray(value)) return value.map(copy);
    if (value instanceof Map) return new Map(copy([...value]) as [unknown, unknown][]);
    if (value instanceof ArrayBuffer) {
      bytes += value.byteLength;
      return value.slice(0);
    }
    if (Object.getPrototypeOf(value) !== Object.prototype) return structuredClone(value);
    const fields: Record<string, unknown> = { ...value };
    for (const key in fields) {
      const field = fields[key];
      if (isObject(field)) fields[key] = copy(field);
      else count(field);
    }
    return fields;
  }
  return { copy: copy(data) as Data, bytes };
}
