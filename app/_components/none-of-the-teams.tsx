import { describeTeams, type Team } from '@/lib/model/teams';
import { formatNames } from '@/lib/model/units';

const KEYS = {
  client: ['clients', 'users'],
  topic: ['topics'],
  group: ['consumerGroups'],
} as const;

/** Why a member's list is empty: the config gives the team no such names, or none matched. */
export function NoneOfTheTeams({ teams, kind }: { teams: Team[]; kind: keyof typeof KEYS }) {
  const keys = KEYS[kind];
  const patterns = teams.flatMap((team) => keys.flatMap((key) => team[key]));
  const owner = describeTeams(teams);
  if (patterns.length === 0) {
    return `The config gives ${owner} no ${keys.join(' or ')}, so none is shown. An operator can add them.`;
  }
  return `Only those of ${owner} are shown: ${formatNames(patterns)}.`;
}
