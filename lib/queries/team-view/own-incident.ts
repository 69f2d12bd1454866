import { isOfGroups } from '@/lib/causes/causes';
import { groupsOf, type Finding } from '@/lib/model/finding';
import { namesAClient } from './findings';
import type { Ownership } from './names';

/** Only the team is hurt by it. Being the culprit of a broker's trouble does not make that the team's. */
export const isTeamsOwn = (
  findings: Finding[],
  { ownsClient, ownsGroup, ownsTopic }: Ownership,
): boolean =>
  findings.length > 0 &&
  findings.every(({ kind, spells, ...last }) =>
    [last, ...spells].every((place) => {
      const { subject } = place;
      if (kind === 'client-throttled') return namesAClient(subject) && ownsClient(subject);
      if (!isOfGroups(kind, place) || !groupsOf(place).every(ownsGroup)) return false;
      return (
        subject.group !== undefined || (subject.topic !== undefined && ownsTopic(subject.topic))
      );
    }),
  );
