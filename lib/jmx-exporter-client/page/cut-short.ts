import { STATUS_NAMES } from '../mapping/fixed-names';
import { ScrapeError } from '../scrape-error';
import { type Findings, statusOf } from './interpret-page';
import type { Ending, Page } from './page-scanner';

export const cutShort = (how: string) =>
  new ScrapeError('cut-short', `sent a page that was cut short: it ${how}. None of it is used.`);

/**
 * A page that is cut at the end of a line still parses. But after the broker's series an exporter
 * always writes some about itself: `jmx_scrape_error` or, inside the broker, its JVM's start time.
 */
export function lacksItsEnd(
  page: Page,
  { dialect }: Pick<Findings, 'dialect'>,
  { lastName, hasHelp }: Ending,
): boolean {
  if (!hasHelp || /^(jmx|jvm|process)_/.test(lastName)) return false;
  const has = (name: string) => statusOf(page, name) !== undefined;
  const hasJvmSeries = [...page.keys()].some(({ name }) => name.startsWith('jvm_memory'));
  const isInsideBroker = has(STATUS_NAMES.build) || dialect === 'strimzi-reporter';
  if (hasJvmSeries && isInsideBroker && !has(STATUS_NAMES.startedAt)) return true;
  // Only the JMX exporter names an MBean attribute in its HELP lines.
  return !has(STATUS_NAMES.error) && [...page.keys()].some(({ help }) => help);
}
