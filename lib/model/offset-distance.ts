/** Up to this many digits, a number is exact. */
const SAFE_DIGITS = 15;

export function offsetDistance(from: string, to: string): number {
  if (from === to) return 0;
  const isSmall = from.length <= SAFE_DIGITS && to.length <= SAFE_DIGITS;
  return isSmall ? Number(to) - Number(from) : Number(BigInt(to) - BigInt(from));
}
