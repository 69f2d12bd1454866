const STAND_IN = /\((?:other|no) team \d+\)/;

/** What a team's view has in place of a name that is not the team's. No topic can be called that. */
export const standIn = (isOwned: boolean, number: number): string =>
  `(${isOwned ? 'other' : 'no'} team ${number})`;

export const isWithheld = (name: string | null | undefined): boolean =>
  typeof name === 'string' && STAND_IN.exec(name)?.[0] === name;

export const holdsWithheld = (text: string): boolean => STAND_IN.test(text);

/** Such as "another team’s client", for a name that `isWithheld`. */
export const withheldAs = (noun: string, name: string): string =>
  name.startsWith('(other') ? `another team’s ${noun}` : `an unowned ${noun}`;
