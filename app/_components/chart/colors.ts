const PALETTE_SIZE = 10;

const paletteColor = (index: number) => `var(--series-${index % PALETTE_SIZE})`;

/** For a line that is not a broker's. It starts past the colours of brokers 1 to 3. */
export const seriesColor = (index: number): string => paletteColor(index + 3);

/** From the id alone, so that a broker keeps its colour on every page and in every range. */
export const brokerColor = (id: number): string => paletteColor(Math.abs(id) + PALETTE_SIZE - 1);
