/** A series' name as the exporter makes it. */
export const safeName = (text: string): string =>
  text.replace(/^(?=\d)/, '_').replace(/[^a-zA-Z0-9:]+/g, '_');

export const lowerName = (...parts: (string | undefined)[]): string =>
  safeName(parts.filter(Boolean).join('_')).toLowerCase();

/** Exporter 1.x takes these endings off every name, and then puts `_total` on a counter's. */
export const withoutSuffix = (name: string): string =>
  name.replace(/(_total|_created|_bucket|_info)+$/, '');

/** Without case and punctuation, in which rule files differ. */
export const squash = (text: string): string => text.replace(/[^a-zA-Z0-9]+/g, '').toLowerCase();
