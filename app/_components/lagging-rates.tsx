import type { ClusterView } from '@/app/_data/cluster-view';
import { loadLaggingRates } from '@/lib/queries/lagging-rates';
import { Notice } from './notice';
import { Prose } from './prose';

/** For a page that shows rates, of all brokers or of one. */
export async function LaggingRates({ view, broker }: { view: ClusterView; broker?: number }) {
  const spot = await loadLaggingRates(view);
  if (!spot || (broker !== undefined && !spot.brokers.includes(broker))) return null;
  return (
    <Notice>
      <Prose>{spot.summary}</Prose>
    </Notice>
  );
}
