import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { DEFAULT_LIMITS } from '@/lib/model/cluster-settings';
import type { ExporterRules } from '@/lib/model/exporter-rules';
import { listed } from '@/lib/model/readings';
import { familiesFor } from '../page/families';
import { type Findings, interpretPage } from '../page/interpret-page';
import { PageScanner } from '../page/page-scanner';
import { createPlanner } from '../page/reading-plan';

/** What a lab broker printed. `npm run lab:dialects -- --save-fixtures` captures them again. */
export const fixture = (name: string): string =>
  gunzipSync(readFileSync(new URL(`../fixtures/${name}.gz`, import.meta.url))).toString();

export const without = (page: string, unwanted: RegExp): string =>
  page
    .split('\n')
    .filter((line) => !unwanted.test(line))
    .join('\n');

/** Reads one endpoint's pages, one after the other. */
export function createPageReader(families = familiesFor()) {
  const planner = createPlanner();
  const last = { families: new Map() };
  return (page: string | Buffer, pieceBytes = Infinity): Findings => {
    const bytes = Buffer.from(page);
    const scanner = new PageScanner(DEFAULT_LIMITS, families, last);
    for (let at = 0; at < bytes.length; at += pieceBytes) {
      scanner.write(bytes.subarray(at, at + pieceBytes));
    }
    const read = scanner.end();
    return listed(interpretPage(read, planner(read, { rules: families.rules, isWhole: true })));
  };
}

export const parsePage = (page: string | Buffer, pieceBytes = Infinity, rules?: ExporterRules) =>
  createPageReader(familiesFor(rules))(page, pieceBytes);

/** A signal that was added since the fixtures were captured is in none of them. */
export const CAPTURED = new Set(
  parsePage(fixture('brakelight.1.0.1.txt')).readings.map(({ metric }) => metric),
);

export const droppedOf = ({ dropped }: Pick<Findings, 'dropped'>) =>
  dropped.filter((metric) => CAPTURED.has(metric));
