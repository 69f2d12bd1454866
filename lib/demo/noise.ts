import { createHash } from 'node:crypto';

/** Repeatable chance: the same seed gives the same numbers. */
export function createNoise(seed: string) {
  let state = createHash('sha256').update(seed).digest().readUInt32LE() || 1;
  /** Above 0 and under 1. */
  function uniform(): number {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  }
  return {
    uniform,
    between: (low: number, high: number) => low + (high - low) * uniform(),
    /** Normally distributed around 1. */
    factor: (deviation: number) =>
      1 + deviation * Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()),
  };
}

export type Noise = ReturnType<typeof createNoise>;
