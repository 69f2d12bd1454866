import { sum } from 'es-toolkit';
import type { ClientLine, ClientSummary, TopicOnBroker } from '@/lib/model/history';
import type { QuotaType } from '@/lib/model/quota';
import type { Team } from '@/lib/model/teams';
import { measured, sumOfMeasured } from './statistics';

const sumOf = (values: (number | null)[]) => {
  const total = sumOfMeasured(values);
  return total && Math.round(total);
};

/** Over all brokers. Null where none of these series was measured. */
export const bytesOfClients = (clients: ClientSummary[], type: QuotaType): number | null =>
  sumOf(
    clients
      .filter(({ quotaType }) => quotaType === type)
      .flatMap(({ brokers }) => brokers)
      .map(({ meanUsage, measuredSeconds }) =>
        meanUsage === null ? null : meanUsage * measuredSeconds,
      ),
  );

export const bytesOfTopics = (
  meters: TopicOnBroker[],
  signal: 'bytesInPerSec' | 'bytesOutPerSec',
) => sumOf(meters.map(({ seconds, [signal]: rate }) => (rate === null ? null : rate * seconds)));

/**
 * Whether a team without a series of its own among these used nothing. It may not have, where the
 * brokers count some clients without the name that the team is known by.
 */
export function wouldShowIn(team: Team | null, series: ClientSummary[]): boolean {
  if (series.length === 0) return false;
  if (!team) return true;
  const [byId, byUser] = [team.clients.length > 0, team.users.length > 0];
  const hides = ({ user, clientId, grouped }: ClientSummary) =>
    grouped || (byId && Boolean(user) && !clientId) || (byUser && !user);
  return (byId || byUser) && !series.some(hides);
}

/** For how long any of these lines was throttled in one step: at least the longest, and at most all in turn. */
export function throttledInStep(lines: ClientLine[], step: number, stepSeconds: number) {
  const seconds = measured(lines.map(({ throttledSeconds }) => throttledSeconds[step]));
  const least = seconds.reduce((longest, each) => Math.max(longest, each), 0);
  return { least, most: Math.max(least, Math.min(sum(seconds), stepSeconds)) };
}
