import { uniq } from 'es-toolkit';
import { recordingPath, type ScenarioTruth } from '@/e2e/scenarios/scenario';
import { settingsOf } from '@/e2e/scenarios/score';
import { loadRecording, replayRecording } from '@/lib/collector/recording';
import { isInternalTopic } from '@/lib/model/admin-snapshot';
import { valueOrNull } from '@/lib/model/outcome';
import type { PollBatch } from '@/lib/model/poll-batch';
import type { RawPoll } from '@/lib/model/raw-poll';
import type { Team } from '@/lib/model/teams';
import { MINUTE_MS } from '@/lib/model/time-range';

/** Every name starts with one of these, so that a search for it finds a leak in any encoding. */
export const MARKS = { red: 'xredx', blue: 'xbluex', nobody: 'xstrayx' };

export const MARKED_TEAMS: Team[] = [MARKS.red, MARKS.blue].map((mark) => {
  const own = [`${mark}*`];
  return { name: `${mark}-team`, clients: own, users: own, topics: own, consumerGroups: own };
});

function namesIn(polls: RawPoll[]): string[] {
  const found = polls.flatMap(({ admin, slowAdmin, scrapes }) => [
    ...(valueOrNull(admin?.metadata)?.partitions ?? []).map(({ topic }) => topic),
    ...(valueOrNull(admin?.quotas) ?? []).flatMap(({ entity }) => [entity.user, entity.clientId]),
    ...(slowAdmin?.groups ?? [])
      .flatMap(({ outcome }) => valueOrNull(outcome) ?? [])
      .flatMap(({ groupId, members }) => [groupId, ...members.map(({ clientId }) => clientId)]),
    ...scrapes
      .flatMap(({ outcome }) => valueOrNull(outcome)?.readings ?? [])
      .flatMap(({ tags }) => [tags.user, tags.clientId, tags.topic]),
  ]);
  return uniq(found).filter(
    (name): name is string => /[a-z]/i.test(name ?? '') && !isInternalTopic(name ?? ''),
  );
}

/**
 * A recording of real brokers that ends a minute ago, with its names dealt out to two teams and to
 * nobody. Each `turn` deals them differently.
 */
export async function markedBatches(
  name: string,
  turn: number,
): Promise<{ batches: PollBatch[]; names: string[] }> {
  const recording = await loadRecording<ScenarioTruth>(recordingPath(name));
  const marks = Object.values(MARKS);
  const renamed = new Map(
    namesIn(recording.polls)
      .sort()
      .map((real, index) => [real, `${marks[(index + turn) % marks.length]}-${real}`]),
  );
  const byMs = Date.now() - MINUTE_MS - (recording.polls.at(-1)?.scheduledAt ?? 0);
  const polls = JSON.parse(JSON.stringify(recording.polls), (key, value) => {
    if (key === 'scheduledAt') return value + byMs;
    if (value?.metric === 'startTimeMillis') return { ...value, value: value.value + byMs };
    return typeof value === 'string' && !['metric', 'dialect'].includes(key)
      ? (renamed.get(value) ?? value)
      : value;
  });
  const batches = replayRecording({ ...recording, polls }, settingsOf(recording.meta));
  return { batches, names: [...renamed.values()] };
}
