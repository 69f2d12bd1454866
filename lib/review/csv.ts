import { omit } from 'es-toolkit';
import type { Peaks } from '@/lib/analysis/capacity/broker-peaks';
import { localTime, WEEKDAYS } from '@/lib/analysis/capacity/calendar';
import { OPERATORS, type Action, type Review } from '@/lib/analysis/capacity/review';
import type { Need } from '@/lib/analysis/capacity/sizing';
import {
  describeClient,
  describeConsequence,
  describeLost,
  describeVolume,
} from '@/lib/analysis/capacity/wording';
import type { Words } from '@/lib/model/words';
import { toCsv } from '@/lib/text/csv';
import { inPlainText, plainText } from '@/lib/text/plain-text';
import { SECOND_MS } from '@/lib/model/time-range';
import { hourLabel } from './tables/heat-table';

type Value = Words | number | boolean | null | undefined;
type Row = [section: string, subject: Words, measure: Words, value: Value, lastWeek?: Value];

export const CSV_HEADER = ['section', 'subject', 'measure', 'value', 'last_week'];

const rowsOf = (section: string, subject: Words, measures: Record<string, Value>): Row[] =>
  Object.entries(measures).map(([measure, value]) => [section, subject, measure, value]);

const seconds = (ms: number | null) => (ms === null ? null : Math.round(ms / SECOND_MS));

const needFigures = ({ working, ...need }: Need) => ({ ...need, ...working });

function actionRows(section: string, name: string, action: Action): Row[] {
  const { severity, summary, evidence, advice, status, statusNote, team, filledBy } = action;
  const growthSeconds = seconds(filledBy?.growthMs ?? null);
  return [
    ...rowsOf(section, name, {
      severity,
      summary,
      evidence: inPlainText(evidence)
        .map(({ label, observed }) => `${label}: ${observed}`)
        .join('; '),
      advice: advice.map(({ text }) => plainText(text)).join(' '),
      ...{ status, statusNote, owner: team ?? OPERATORS },
    }),
    ...(filledBy?.topics ?? []).flatMap(({ topic, ...share }) =>
      rowsOf('diskTopics', topic, { ...share, growthSeconds }),
    ),
    ...(filledBy?.teams ?? []).flatMap(({ team, ...share }) =>
      rowsOf('diskTeams', team ?? '', { ...share, growthSeconds }),
    ),
  ];
}

function* reviewRows(review: Review): Generator<Row[]> {
  const { cluster, week, zone, simulated, summary, peak, growing, replication } = review;
  const time = (at: number | null | undefined) =>
    at == null ? null : localTime(at, zone).startOf('second').toISO({ suppressMilliseconds: true });

  yield rowsOf('review', cluster, {
    from: time(week.from),
    to: time(week.to),
    zone,
    simulated,
    summary,
    sinceLastWeek: review.sinceLastWeek,
    measuredSeconds: seconds(review.measuredMs),
    peakAt: time(peak?.range.from),
    peakClientBytesPerSec: peak?.clientBytesPerSec,
    underReplicatedSeconds: seconds(replication.underReplicatedMs),
    underMinIsrSeconds: seconds(replication.underMinIsrMs),
  });
  for (const [index, action] of review.actions.entries()) {
    yield actionRows('actions', `action ${index + 1}`, action);
  }
  for (const [index, action] of review.earlierActions.entries()) {
    yield actionRows('earlierActions', `earlier action ${index + 1}`, action);
  }
  yield review.blindSpots.map((text): Row => ['notChecked', cluster, 'summary', text]);
  for (const { id, thisWeek, lastWeek } of review.brokers) {
    const measures = Object.keys(thisWeek) as (keyof Peaks)[];
    yield measures.map((key): Row => ['peaks', `broker ${id}`, key, thisWeek[key], lastWeek[key]]);
  }
  for (const { resource, broker, volume, weight, peaks, trend, ...figures } of review.forecasts) {
    const several = weight < 1;
    yield rowsOf(
      'forecasts',
      `${resource} on broker ${broker}${several ? describeVolume({ volume }) : ''}`,
      {
        ...omit(figures, ['hoursMeasured', 'totalBytes']),
        ...(resource === 'disk' && { volume }),
        perDay: trend?.perDay,
      },
    );
  }
  for (const loss of review.losses) {
    yield rowsOf('losses', describeLost(loss), {
      outcome: loss.outcome,
      consequence: describeConsequence(loss),
      offlinePartitions: loss.offline.count,
      underMinIsrPartitions: loss.underMinIsr.count,
      ...Object.fromEntries(
        loss.heirs.map(({ id, after }) => [`bytesInPerSec on broker ${id}`, after.clientBytesIn]),
      ),
    });
  }
  if (review.quarter)
    yield rowsOf('sizes', 'a quarter on present trends', needFigures(review.quarter));
  for (const { growthPercent, ...size } of review.sizes) {
    yield rowsOf('sizes', `${growthPercent}% growth`, needFigures(size));
  }
  for (const client of review.pressedClients) {
    const { throttledSeconds, peakUsage, quota, proposal, expected } = client;
    const figures = {
      throttledSeconds: client.throttlingMeasured ? throttledSeconds : null,
      peakUsage,
      quota,
      proposedQuota: proposal?.value,
      expected,
    };
    yield rowsOf('quotas', describeClient(client), figures);
  }
  for (const { thisWeek, lastWeek, ...client } of growing?.clients ?? []) {
    yield [['growingClients', describeClient(client), 'bytesPerSec', thisWeek, lastWeek]];
  }
  for (const { topic, thisWeek, lastWeek } of growing?.topics ?? []) {
    yield [['growingTopics', topic, 'bytesInPerSec', thisWeek, lastWeek]];
  }
  for (const { id, kind, severity, summary, openedAt, closedAt } of review.incidents) {
    const times = { openedAt: time(openedAt), closedAt: time(closedAt) };
    yield rowsOf('incidents', id, { kind, severity, summary, ...times });
  }
  for (const map of review.heatMaps) {
    yield map.cells.flatMap((hours, day) =>
      hours.map((value, hour): Row => [
        'heatMap',
        `${WEEKDAYS[day]} ${hourLabel(map, hour)}`,
        map.title,
        value,
      ]),
    );
  }
}

const cellOf = (value: Value) =>
  typeof value === 'number' && !Number.isInteger(value)
    ? Number(value.toPrecision(7))
    : inPlainText(value);

export const reviewCsvRows = (review: Review) =>
  [...reviewRows(review)]
    .flat()
    .map(([section, subject, measure, value, before]) => [
      section,
      plainText(subject),
      plainText(measure),
      cellOf(value),
      cellOf(before),
    ]);

/** One table, a figure to a row, in bytes, seconds and shares of 1, to filter or pivot. */
export const reviewCsv = (review: Review): string => toCsv([CSV_HEADER, ...reviewCsvRows(review)]);
