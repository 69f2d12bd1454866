import { upperFirst } from 'es-toolkit';
import {
  describeStanding,
  ownerOfAction,
  statusLabel,
} from '@/lib/analysis/capacity/actions/follow-up';
import { formatWeek } from '@/lib/analysis/capacity/calendar';
import { isEmpty, type Action, type Review } from '@/lib/analysis/capacity/review';
import { SIMULATED_NOTE } from '@/lib/analysis/capacity/wording';
import { markdownAdvice, markdownList, markdownTable, markdownText } from '@/lib/text/markdown';
import { evidenceText } from '@/lib/text/plain-text';
import { say } from '@/lib/text/words';
import { forecastTable, peakTable } from './tables/broker-tables';
import { heatTable } from './tables/heat-table';
import { incidentTable } from './tables/incident-table';
import { lossTable, sizeTable } from './tables/loss-tables';
import type { Cell, ReviewTable } from './tables/table';
import { growingClientTable, growingTopicTable, quotaTable } from './tables/traffic-tables';

const MOST_ROWS = 50;

const cellText = ({ text, note }: Cell) => (note ? say`${text} (${note})` : text);

function tableBlocks({ id, title, lead, headers, rows }: ReviewTable): string[] {
  const shown = id === 'peaks' ? rows : rows.slice(0, MOST_ROWS);
  const texts = shown.map((row) => row.map(cellText));
  return [
    `## ${markdownText(title)}`,
    markdownText(lead),
    ...(rows.length > 0 ? [markdownTable(headers, texts)] : []),
    ...(rows.length > shown.length ? [`The CSV has ${rows.length - shown.length} more.`] : []),
  ];
}

type ListedAction = Action & { cluster?: string };

const actionBlocks = (action: ListedAction, index: number): string[] => [
  `### ${index + 1}. ${upperFirst(action.severity)}${action.cluster ? `, in ${markdownText(action.cluster)}` : ''}: ${markdownText(action.summary)}`,
  markdownText(say`${describeStanding(action)}. ${action.statusNote}`),
  markdownList(action.evidence.map(evidenceText)),
  ...action.advice.flatMap(markdownAdvice),
];

const earlierLine = (action: ListedAction) =>
  say`${statusLabel(action, 'done')}${action.cluster ? `, in ${action.cluster}` : ''}; for ${ownerOfAction(action)}. Last week: ${action.summary} ${action.statusNote}`;

/** What needs doing, and what became of the rest of last week's list. */
export const meetingBlocks = ({
  actions,
  earlierActions,
  sinceLastWeek,
}: Record<'actions' | 'earlierActions', ListedAction[]> & { sinceLastWeek: string }): string[] => [
  markdownText(sinceLastWeek),
  ...(actions.length > 0 ? ['## What needs doing', ...actions.flatMap(actionBlocks)] : []),
  ...(earlierActions.length > 0
    ? ['## Last week’s other actions', markdownList(earlierActions.map(earlierLine))]
    : []),
];

/** All that follows the actions. */
export function detailBlocks(review: Review): string[] {
  const { blindSpots } = review;
  const tables = [
    peakTable(review),
    forecastTable(review),
    lossTable(review),
    sizeTable(review),
    quotaTable(review),
    growingClientTable(review),
    growingTopicTable(review),
    incidentTable(review),
    ...review.heatMaps.map(heatTable),
  ];
  return [
    ...(blindSpots.length > 0 ? ['## Not checked', markdownList(blindSpots)] : []),
    ...(isEmpty(review) ? [] : tables.flatMap(tableBlocks)),
  ];
}

export function reviewMarkdown(review: Review): string {
  const { title, week, zone, summary, simulated } = review;
  const blocks = [
    `# ${markdownText(title)}`,
    markdownText(`${formatWeek(week, zone)}.${simulated ? ` ${SIMULATED_NOTE}` : ''}`),
    markdownText(summary),
    ...meetingBlocks(review),
    ...detailBlocks(review),
  ];
  return `${blocks.join('\n\n')}\n`;
}
