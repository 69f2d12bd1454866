import type { Mark } from './samples';

export const LONGEST_NOTE = 2000;

/** What a person or a deploy script put on the timelines. Its text is outside text. */
export interface Note {
  id: string;
  /** The moment that it is about. */
  at: number;
  text: string;
  incidentId: string | null;
  /** Null without sign-in. */
  by: string | null;
  writtenAt: number;
  /** The teams of the member who wrote it. Empty for an operator's. */
  teams: string[];
}

/** Free text can name anything that its writer may see, so a member must be able to see all that too. */
export const isNoteFor = ({ teams }: Note, memberOf: readonly string[]): boolean =>
  teams.length > 0 && teams.every((team) => memberOf.includes(team));

const noteMark = ({ at, text, by }: Note): Mark => ({
  at,
  kind: 'note',
  summary: by === null ? text : `${text} (by ${by})`,
});

/** As many as there can be of other marks in one range. */
const MOST_MARKED = 2000;

/** Oldest first. */
export const withNotes = (marks: readonly Mark[], notes: readonly Note[]): Mark[] =>
  [...marks, ...notes.slice(-MOST_MARKED).map(noteMark)].sort((a, b) => a.at - b.at);
