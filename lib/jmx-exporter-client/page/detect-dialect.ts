import { brakelight } from '../dialects/brakelight';
import type { DialectTable } from '../dialects/dialect';
import { STOCK_TABLES } from '../dialects/tables';
import type { Page } from './page-scanner';

/**
 * The dialect that explains most of the page's names. Ours counts only on a page with no other,
 * since our names also appear in a stock file that was extended with the rules we print.
 */
export function detectDialect(page: Page): DialectTable | null {
  const explained = new Map<DialectTable | null, number>();
  for (const [family, { series }] of page) {
    // A name with tags folded into it has no meaning, yet it gives its rule set away.
    const claims = family.name.includes('*') ? family.candidates : series[0]?.meanings;
    for (const table of new Set(claims?.map((claim) => claim.table))) {
      explained.set(table, (explained.get(table) ?? 0) + 1);
    }
  }
  const most = Math.max(1, ...STOCK_TABLES.map((table) => explained.get(table) ?? 0));
  const stock = STOCK_TABLES.find((table) => explained.get(table) === most);
  return stock ?? (explained.has(brakelight) ? brakelight : null);
}
