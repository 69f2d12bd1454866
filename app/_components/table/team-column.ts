import type { Field } from '@/app/_lib/table-state';

/** Searched and exported, but not drawn: the team already stands beside the name. */
export const TEAM_COLUMN: Field<object & { team?: string | null }> = {
  key: 'team',
  value: ({ team }) => team,
};
