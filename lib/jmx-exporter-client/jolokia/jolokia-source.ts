import type { Limits } from '@/lib/model/cluster-settings';
import { type Indexed, indexed } from '@/lib/model/readings';
import { formatNumber } from '@/lib/model/units';
import type { Endpoint } from '../http/endpoint';
import type { Findings } from '../page/interpret-page';
import { htmlPage, pastLimit, ScrapeError } from '../scrape-error';
import { BULK_REQUEST, interpretBulkReply } from './bulk-read';

/** JSON is parsed whole and then takes several times its size, so less of it is allowed. */
const SHARE_OF_SCRAPE_BYTES = 1 / 4;
/** Each value follows a comma or an opening bracket, so these bound what parsing will allocate. */
const SEPARATORS = [',', '[', '{'].map((char) => char.charCodeAt(0));

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    if (/^\s*</.test(text)) throw htmlPage();
    if (!text.startsWith('#')) throw new ScrapeError('garbled', 'sent a reply that is not JSON.');
    throw new ScrapeError(
      'wrong-protocol',
      'is a Prometheus exporter, not Jolokia. Change its path to /metrics.',
    );
  }
}

export function createJolokiaSource(
  endpoint: Endpoint,
  limits: Limits,
): () => Promise<Indexed<Findings>> {
  const maxBytes = limits.scrapeBytes * SHARE_OF_SCRAPE_BYTES;
  const ask = { query: null, accept: 'application/json', json: BULK_REQUEST, maxBytes };
  return async () => {
    const chunks: Buffer[] = [];
    let values = 0;
    await endpoint.request(ask, (chunk) => {
      for (const byte of SEPARATORS) {
        for (let at = chunk.indexOf(byte); at >= 0; at = chunk.indexOf(byte, at + 1)) values++;
      }
      if (values > limits.seriesPerBroker) {
        throw pastLimit(`over ${formatNumber(limits.seriesPerBroker)} values`, 'seriesPerBroker');
      }
      chunks.push(Buffer.from(chunk));
    });
    return indexed(interpretBulkReply(parseJson(new TextDecoder().decode(Buffer.concat(chunks)))));
  };
}
