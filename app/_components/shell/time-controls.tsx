'use client';

import { useSearchParams, useSelectedLayoutSegments } from 'next/navigation';
import { DAY_MS } from '@/lib/model/time-range';
import { LiveStatus } from './live-status';
import { RangePicker } from './range-picker';
import { ShareLink } from './share-link';

const STALENESS = { polls: 'No new polls are being stored.', lag: 'Offsets are not being read.' };

export function TimeControls({
  intervalMs,
  renderedAt,
  stale,
}: {
  intervalMs: number | null;
  renderedAt: number;
  stale: 'polls' | 'lag' | null;
}) {
  const [section, item] = useSelectedLayoutSegments();
  const query = useSearchParams();
  // The capacity review picks its own week, and must hold still while it is read aloud.
  if (section === 'capacity') return <ShareLink />;
  const aroundIncident = section === 'incidents' && item && !query.get('from') && !query.get('to');
  const isPlanning = section === 'quotas' && (item === 'plan' || item === 'fit');
  const defaultSpanMs = isPlanning ? 7 * DAY_MS : undefined;
  const showsLag = section === 'groups' || section === 'topics';
  const staleness = stale === 'polls' || (stale && showsLag) ? STALENESS[stale] : null;
  return (
    <>
      <RangePicker
        defaultSpanMs={defaultSpanMs}
        renderedAt={renderedAt}
        ownRange={aroundIncident ? 'Around the incident' : undefined}
      />
      <ShareLink defaultSpanMs={defaultSpanMs} hasOwnRange={Boolean(aroundIncident)} />
      <LiveStatus intervalMs={intervalMs} renderedAt={renderedAt} staleness={staleness} />
    </>
  );
}
