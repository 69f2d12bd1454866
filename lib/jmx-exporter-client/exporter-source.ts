import type { Limits } from '@/lib/model/cluster-settings';
import type { ExporterRules } from '@/lib/model/exporter-rules';
import type { Indexed } from '@/lib/model/readings';
import type { Endpoint } from './http/endpoint';
import { cutShort, lacksItsEnd } from './page/cut-short';
import { familiesFor } from './page/families';
import { type Findings, interpretPage } from './page/interpret-page';
import { type NameFilter, nameFilterFor, rulesFingerprint } from './page/name-filter';
import { type LastPage, PageScanner } from './page/page-scanner';
import { createPlanner, type ReadingPlan } from './page/reading-plan';
import { ScrapeError } from './scrape-error';

/** Catches a change of rules that leaves no trace on a filtered page. */
const FILTERED_READS_IN_A_ROW = 60;
/** The same while series may yet appear under names that the filter can only expect. */
const UNSURE_READS_IN_A_ROW = 5;
const FIRST_READS_IN_A_ROW = 3;
const GROWTH = 5;
const MAY_BE_THE_FILTER = ['http-status', 'no-kafka-metrics', 'html-page', 'cut-short'];

/** Reads a Prometheus page: whole at first, then filtered for as long as its rules stay the same. */
export function createExporterSource(
  endpoint: Endpoint,
  limits: Limits,
  rules?: ExporterRules | null,
): () => Promise<Indexed<Findings>> {
  const planners = { whole: createPlanner(), filtered: createPlanner() };
  const families = familiesFor(rules);
  const lastPage: LastPage = { families: new Map() };
  let filter: NameFilter | null = null;
  let mostInARow = 0;
  let fingerprint = '';
  let readsSinceWhole = 0;
  let endsItsLines = false;
  let filteredPlan: ReadingPlan | undefined;

  async function read(query: string | null) {
    const scanner = new PageScanner(limits, families, lastPage);
    await endpoint.request({ query, accept: 'text/plain;version=0.0.4, */*;q=0.1' }, (chunk) =>
      scanner.write(chunk),
    );
    const ending = scanner.ending();
    // Exporters end the last line too. Only a page written by hand may always leave that out.
    if (ending.isMidLine && (ending.hasHelp || endsItsLines))
      throw cutShort('ends in the middle of a line');
    const page = scanner.end();
    const planner = query ? planners.filtered : planners.whole;
    const plan = planner(page, { rules: families.rules, isWhole: true });
    // Once series have come or gone, the plan of the last whole page would only keep them in memory.
    if (query && filteredPlan && plan !== filteredPlan) planners.whole = createPlanner();
    if (query) filteredPlan = plan;
    const findings = interpretPage(page, plan);
    if (lacksItsEnd(page, findings, ending)) throw cutShort("lacks the exporter's last series");
    endsItsLines = !ending.isMidLine;
    return { page, plan, findings, fingerprint: rulesFingerprint(page, findings) };
  }

  return async () => {
    const isWholeDue = ++readsSinceWhole > mostInARow;
    const wasFiltered = filter !== null;
    if (filter && !isWholeDue) {
      try {
        const filtered = await read(filter.query);
        if (filtered.fingerprint === fingerprint) return filtered.findings;
      } catch (error) {
        if (!(error instanceof ScrapeError && MAY_BE_THE_FILTER.includes(error.code))) throw error;
      }
      filter = null;
    }
    const before = fingerprint;
    fingerprint = '';
    const whole = await read(null);
    fingerprint = whole.fingerprint;
    // If nothing has changed, it was the filter that spoiled the page: do without it for a while.
    if (!isWholeDue && fingerprint === before) {
      if (wasFiltered) mostInARow = FILTERED_READS_IN_A_ROW;
      return whole.findings;
    }
    filter = nameFilterFor(whole.page, whole.plan, whole.findings);
    readsSinceWhole = 0;
    // A broker that is starting adds beans for a while, so whole pages grow rarer by degrees.
    const most = filter?.isSure ? FILTERED_READS_IN_A_ROW : UNSURE_READS_IN_A_ROW;
    mostInARow =
      fingerprint === before ? Math.min(most, GROWTH * mostInARow) : FIRST_READS_IN_A_ROW;
    return whole.findings;
  };
}
