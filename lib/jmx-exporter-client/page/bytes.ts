export const viewOf = (bytes: Buffer): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Four bytes a step, and no allocation: several times quicker than comparing slices of a string. */
export function sameBytes(a: DataView, atA: number, b: DataView, atB: number, length: number) {
  let offset = 0;
  for (; offset + 4 <= length; offset += 4) {
    if (a.getInt32(atA + offset, true) !== b.getInt32(atB + offset, true)) return false;
  }
  for (; offset < length; offset++) {
    if (a.getUint8(atA + offset) !== b.getUint8(atB + offset)) return false;
  }
  return true;
}
