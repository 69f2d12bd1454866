/** Each item once, in the order of first sight. */
export const distinct = <T>(items: readonly T[]): T[] => [...new Set(items)];
