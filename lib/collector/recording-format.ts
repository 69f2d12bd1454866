import type { Metric } from '@/lib/model/mbeans';
import type { RawPoll, Recording } from '@/lib/model/raw-poll';
import type { Reading, Tags } from '@/lib/model/scrape';

/** One series of one node: its value in each poll, or 'absent'. */
type Column = [nodeId: number, metric: Metric, tags: Tags, values: (number | null | 'absent')[]];

/** Readings are taken out of the polls and laid out by series, which compresses far better. */
export interface PackedRecording<Meta> extends Recording<Meta> {
  columns: Column[];
}

export function packRecording<Meta>(recording: Recording<Meta>): PackedRecording<Meta> {
  const columns = new Map<string, Column>();
  const polls = recording.polls.map((poll, index) =>
    withReadings(poll, (nodeId, readings) => {
      for (const { metric, tags, value } of readings) {
        const key = JSON.stringify([nodeId, metric, tags]);
        const column = columns.get(key) ?? [
          nodeId,
          metric,
          tags,
          recording.polls.map(() => 'absent' as const),
        ];
        columns.set(key, column);
        column[3][index] = value;
      }
      return [];
    }),
  );
  return { ...recording, polls, columns: [...columns.values()] };
}

export function unpackRecording<Meta>({
  columns,
  ...recording
}: PackedRecording<Meta>): Recording<Meta> {
  const polls = recording.polls.map((poll, index) =>
    withReadings(poll, (nodeId) =>
      columns.flatMap(([owner, metric, tags, values]) => {
        const value = values[index];
        return owner !== nodeId || value === 'absent' || value === undefined
          ? []
          : [{ metric, tags, value }];
      }),
    ),
  );
  return { ...recording, polls };
}

function withReadings(
  poll: RawPoll,
  replace: (nodeId: number, readings: Reading[]) => Reading[],
): RawPoll {
  const scrapes = poll.scrapes.map((scrape) => {
    const { nodeId, outcome } = scrape;
    if (!outcome.ok) return scrape;
    const value = { ...outcome.value, readings: replace(nodeId, outcome.value.readings) };
    return { ...scrape, outcome: { ...outcome, value } };
  });
  return { ...poll, scrapes };
}
