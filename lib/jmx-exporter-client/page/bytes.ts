export const viewOf = (bytes: Buffer): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/**
 * Eight bytes a step, and no allocation: several times quicker than comparing slices of a string.
 * Read as floats, no UTF-8 text is -0, and a NaN only sends its line the slow way.
 */
export function sameBytes(a: DataView, atA: number, b: DataView, atB: number, length: number) {
  if (length < 8) {
    for (let offset = 0; offset < length; offset++)
      if (a.getUint8(atA + offset) !== b.getUint8(atB + offset)) return false;
    return true;
  }
  const last = length - 8;
  for (let offset = 0; offset < last; offset += 8)
    if (a.getFloat64(atA + offset, true) !== b.getFloat64(atB + offset, true)) return false;
  return a.getFloat64(atA + last, true) === b.getFloat64(atB + last, true);
}
