const BATCH_SIZE = 500;

/** Keeps each request short, so that it holds a broker's handler thread only briefly. */
export async function inBatches<Item, Result>(
  items: readonly Item[],
  ask: (batch: Item[]) => Promise<Result[]>,
  size = BATCH_SIZE,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += size) {
    results.push(...(await ask(items.slice(start, start + size))));
  }
  return results;
}
