import { isEqual } from 'es-toolkit';
import { Badge, type Tone } from '@/app/_components/badge';
import { TimeChart } from '@/app/_components/chart/time-chart';
import { Prose } from '@/app/_components/prose';
import { DataTable } from '@/app/_components/table/data-table';
import { Time } from '@/app/_components/time';
import type { ClusterView } from '@/app/_data/cluster-view';
import type { WhatIf } from '@/lib/queries/quota-what-if';
import { QUOTA_ROWS } from '@/lib/model/signals';
import { sourceOf } from '@/lib/model/mbeans';
import { formatLimit, quotaTypeOf } from '@/lib/analysis/quotas/limit-text';
import { describeThrottledTime, type WhatIfResult } from '@/lib/analysis/quotas/what-if-text';
import { formatDuration } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { plainText } from '@/lib/text/plain-text';
import { list, say } from '@/lib/text/words';

const CHARTS = 2;
const EPISODES = 3;

export function ReplayCharts({ whatIf: { axis, results, key, limit } }: { whatIf: WhatIf }) {
  const quotaType = quotaTypeOf(key);
  if (!axis || !limit || !quotaType) return null;
  const { unit, usage } = QUOTA_ROWS[quotaType];
  const drawn = results
    .flatMap(({ label, replay }) => (replay?.worstBroker ? [{ label, ...replay.worstBroker }] : []))
    .slice(0, CHARTS);
  return (
    <div className={drawn.length > 1 ? 'chart-grid' : undefined}>
      {drawn.map(({ label, brokerId, recorded, delivered }) => (
        <TimeChart
          key={plainText(label)}
          {...axis}
          title={say`Usage of ${label}`}
          hint={say`on ${named.broker(brokerId)}, its worst`}
          unit={unit}
          onlyMeans
          source={sourceOf(usage)}
          lines={[
            { label: 'With this limit', values: delivered, kind: 'area' },
            { label: 'As recorded', values: recorded },
          ]}
          threshold={{ label: 'Proposed limit', value: limit.value }}
        />
      ))}
    </div>
  );
}

function outcomeOf({ throttled, wasThrottled }: WhatIfResult): { label: string; tone: Tone } {
  if (throttled) return { label: 'Throttled', tone: 'warning' };
  return wasThrottled
    ? { label: 'Demand unknown', tone: 'unknown' }
    : { label: 'Not throttled', tone: 'good' };
}

function Outcome(result: WhatIfResult) {
  const { throttled, replay } = result;
  const { label, tone } = outcomeOf(result);
  return (
    <>
      <Badge tone={tone}>{label}</Badge>
      {throttled && replay && (
        <span className="block min-w-36">
          for {describeThrottledTime(replay)}, on <Prose>{named.brokers(replay.throttledOn)}</Prose>
        </span>
      )}
    </>
  );
}

function Episodes({ replay }: WhatIfResult) {
  const episodes = replay?.episodes ?? [];
  const lines = (from: number, to?: number) =>
    episodes.slice(from, to).map((episode) => (
      <p key={episode.from} className="whitespace-nowrap">
        <Time at={episode.from} />{' '}
        <span className="text-muted">· {formatDuration(episode.seconds * 1000)}</span>
      </p>
    ));
  return (
    <>
      {lines(0, EPISODES)}
      {episodes.length > EPISODES && (
        <details>
          <summary className="text-muted w-fit text-xs">{episodes.length - EPISODES} more</summary>
          {lines(EPISODES)}
        </details>
      )}
    </>
  );
}

function Who({ label, members, assumption }: WhatIfResult) {
  const sharers =
    members.length > 1 || !isEqual(members[0], label) ? say`Counts ${list(members)}.` : '';
  return (
    <>
      <span className="font-medium">
        <Prose>{label}</Prose>
      </span>
      <span className="text-muted block max-w-md text-xs wrap-anywhere">
        <Prose>{say`${sharers} ${assumption ?? ''}`}</Prose>
      </span>
    </>
  );
}

export function ReplayTable({
  view,
  whatIf: { results, key },
}: {
  view: ClusterView;
  whatIf: WhatIf;
}) {
  const quotaType = quotaTypeOf(key);
  const source = sourceOf(quotaType ? QUOTA_ROWS[quotaType].usage : 'ipConnectionRate');
  const format = (value: number) => formatLimit(key, value);
  const ifReplayed = (
    row: WhatIfResult,
    field: 'recordedRate' | 'deliveredRate' | 'longestWaitSeconds',
  ) => row.replay?.[field] ?? null;
  return (
    <DataTable
      noun="allowance"
      rows={results}
      query={view.query}
      pageSize={20}
      columns={[
        {
          key: 'who',
          label: 'Who',
          value: ({ label }) => label,
          text: ({ members }) => list(members, Infinity),
          cell: (row) => <Who {...row} />,
        },
        {
          key: 'outcome',
          label: 'With this limit',
          answers: true,
          text: (row) => outcomeOf(row).label,
          sortKey: ({ replay }) => replay?.throttledSeconds,
          cell: (row) => <Outcome {...row} />,
        },
        { key: 'throttledSeconds', value: ({ replay }) => replay?.throttledSeconds },
        { key: 'when', label: 'When', cell: (row) => <Episodes {...row} /> },
        {
          key: 'longestWaitSeconds',
          label: 'Longest wait',
          value: (row) => ifReplayed(row, 'longestWaitSeconds'),
          format: (seconds) => formatDuration(seconds * 1000),
        },
        {
          key: 'peakUsage',
          label: 'Peak on a broker',
          value: ({ peakUsage }) => peakUsage,
          format,
          source,
        },
        {
          key: 'recordedRate',
          label: 'Mean recorded',
          value: (row) => ifReplayed(row, 'recordedRate'),
          format,
        },
        {
          key: 'deliveredRate',
          label: 'Mean delivered',
          value: (row) => ifReplayed(row, 'deliveredRate'),
          format,
        },
      ]}
    />
  );
}
