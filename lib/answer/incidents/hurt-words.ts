import { formatCount, formatDuration, formatList } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { joined, list, say } from '@/lib/text/words';
import { HURT_KINDS, type Harm, type Hurt } from './hurt';

const MOST_NAMED = 3;

const lasting = (ms: number) => (ms > 0 ? formatDuration(ms) : 'one poll');

export function nameOfHurt({ subject }: Hurt): Words {
  if (subject.group !== undefined) return named.group(subject.group);
  return subject.topic === undefined ? named.client(subject) : named.topic(subject.topic);
}

export const certaintyOfHurt = ({ certain }: Hurt): string => (certain ? 'Yes' : 'Possibly');

export const timeOfHurt = ({ certain, durationMs }: Hurt): string =>
  certain ? lasting(durationMs) : `up to ${lasting(durationMs)}`;

const counted = (some: Hurt[]) =>
  formatList(
    HURT_KINDS.flatMap((kind) => {
      const count = some.filter((one) => one.kind === kind).length;
      return count > 0 ? formatCount(count, kind) : [];
    }),
  );

function teamTime({ team, certainMs, atMostMs }: Harm['teams'][number]): string {
  const possibly = `possibly, for up to ${lasting(atMostMs)}`;
  if (certainMs === null) return `“${team}” (${possibly})`;
  const longer = atMostMs > certainMs ? `, and possibly up to ${lasting(atMostMs)}` : '';
  return `“${team}” (${lasting(certainMs)}${longer})`;
}

export function harmSummary({ hurt, teams }: Harm): Words {
  if (hurt.length === 0) return 'The evidence names no client, group or topic that was hurt.';
  const sentence = (lead: string, some: Hurt[]): Words[] => {
    if (some.length === 0) return [];
    if (some.length > MOST_NAMED) {
      const longest = some.reduce((most, { durationMs }) => Math.max(most, durationMs), 0);
      return [
        `${lead}: ${counted(some)}, the longest for ${some[0]?.certain ? '' : 'up to '}${lasting(longest)}.`,
      ];
    }
    return [
      say`${lead}: ${list(some.map((one) => say`${nameOfHurt(one)} for ${timeOfHurt(one)}`))}.`,
    ];
  };
  const ofTeams = formatList(teams.map(teamTime), Infinity);
  return joined(
    [
      ...sentence(
        'Hurt',
        hurt.filter(({ certain }) => certain),
      ),
      ...sentence(
        'Possibly hurt',
        hurt.filter(({ certain }) => !certain),
      ),
      ...(teams.length > 0 ? [`${teams.length > 1 ? 'Teams' : 'Team'}: ${ofTeams}.`] : []),
    ],
    ' ',
  );
}
