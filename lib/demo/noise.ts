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
    /** One of the items, of which there must be some. */
    pick: <T>(items: T[]) => items[Math.floor(uniform() * items.length)] as T,
    /** Normally distributed around 1. */
    factor: (deviation: number) =>
      1 + deviation * Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()),
  };
}

export type Noise = ReturnType<typeof createNoise>;

/** Between -1 and 1, and the same at the same place. It turns about once in each whole step, and never repeats. */
export function wander(place: number, seed: number): number {
  const knot = (index: number) => (Math.sin(index * 12.9898 + seed * 78.233) * 43758.5453) % 1;
  const index = Math.floor(place);
  return knot(index) + (knot(index + 1) - knot(index)) * (place - index);
}
