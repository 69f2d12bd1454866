const PALETTE_SIZE = 10;

export const seriesColor = (index: number): string => `var(--series-${index % PALETTE_SIZE})`;

/** From the id alone, so that a broker keeps its colour on every page and in every range. */
export const brokerColor = (id: number): string => seriesColor(Math.abs(id) + PALETTE_SIZE - 1);
