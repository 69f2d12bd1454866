import type { FailureCode } from '@/lib/model/outcome';

/** The message completes a sentence that begins with the endpoint's address. */
export class ScrapeError extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
  ) {
    super(message);
  }
}

export const htmlPage = () =>
  new ScrapeError(
    'html-page',
    'is an HTML page, not metrics. Check the port and the path: exporter 1.x serves only /metrics.',
  );

export const pastLimit = (what: string, key: string) =>
  new ScrapeError('limit', `sent ${what}, which is past limits.${key}. The scrape was refused.`);

/** In the message for an exporter whose rules may be all that is wrong. */
export const NOTHING_TO_READ = 'is a JMX exporter, but shows no Kafka metric that Brakelight reads';
