import type { Limits, MetricsAccess } from '@/lib/model/cluster-settings';
import type { ExporterRules } from '@/lib/model/exporter-rules';
import { failed, type Outcome, succeeded } from '@/lib/model/outcome';
import { listed } from '@/lib/model/readings';
import type { Scrape } from '@/lib/model/scrape';
import { createExporterSource } from './exporter-source';
import { Endpoint } from './http/endpoint';
import { createJolokiaSource } from './jolokia/jolokia-source';
import { omitQuietClients } from './quiet-clients';
import { ScrapeError } from './scrape-error';

export interface MetricsReader {
  /** Never throws. `monotonicMs` is when the broker took its readings. */
  read(): Promise<{ outcome: Outcome<Scrape>; monotonicMs: number; durationMs: number }>;
  /** Also ends a read that is under way. */
  close(): Promise<void>;
}

interface Options {
  url: string;
  access: MetricsAccess;
  limits: Limits;
  rules?: ExporterRules | null;
}

const invalidUrlReader: MetricsReader = {
  read: () =>
    Promise.resolve({
      outcome: failed('other', 'The metrics address is not an http:// or https:// URL.'),
      monotonicMs: performance.now(),
      durationMs: 0,
    }),
  close: () => Promise.resolve(),
};

export function createMetricsReader({ url, access, limits, rules }: Options): MetricsReader {
  if (!/^https?:/i.test(url) || !URL.canParse(url)) return invalidUrlReader;
  const endpoint = new Endpoint(new URL(url), access, limits);
  const readSource = /\/jolokia\/?$/.test(endpoint.url.pathname)
    ? createJolokiaSource(endpoint, limits)
    : createExporterSource(endpoint, limits, rules);

  async function scrape(): Promise<Outcome<Scrape>> {
    try {
      const findings = await readSource();
      const kept = omitQuietClients(findings.readings, limits);
      return succeeded(listed({ ...findings, ...kept, bytes: endpoint.latest.bytes }));
    } catch (error) {
      // Without the query, which may be secret.
      const where = endpoint.url.origin + endpoint.url.pathname;
      return error instanceof ScrapeError
        ? failed(error.code, `${where} ${error.message}`)
        : failed('other', `${where} could not be read (${(error as Error).name}).`);
    }
  }

  return {
    async read() {
      const outcome = await scrape();
      const { sentMs, answeredMs = sentMs } = endpoint.latest;
      // The exporter walks the MBeans between the request and the first byte of its reply.
      const monotonicMs = (sentMs + answeredMs) / 2;
      return { outcome, monotonicMs, durationMs: performance.now() - sentMs };
    },
    close: () => Promise.resolve(endpoint.close()),
  };
}
