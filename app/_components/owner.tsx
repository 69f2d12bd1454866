'use client';

import { createContext, use, type ReactNode } from 'react';
import type { Named } from '@/app/_lib/links';
import { ownersOf, type Team } from '@/lib/model/teams';

const TeamsContext = createContext<Team[]>([]);

/** The teams by which the names inside it are labelled. */
export function OwnerScope({ teams, children }: { teams: Team[]; children: ReactNode }) {
  return <TeamsContext value={teams}>{children}</TeamsContext>;
}

function ownersOfNamed(teams: Team[], { kind, name, user }: Named): string[] {
  if (kind === 'client') return ownersOf.client(teams, { clientId: name, user });
  if (kind === 'user') return ownersOf.client(teams, { user: name });
  if (kind === 'partition') return ownersOf.topic(teams, name.slice(0, name.lastIndexOf('-')));
  return kind === 'broker' ? [] : ownersOf[kind](teams, name);
}

/** The team behind a name. In a sentence the style sheet draws it, so that it is not copied with the words. */
export function Owner({ of, inSentence }: { of: Named; inSentence?: boolean }) {
  const owners = ownersOfNamed(use(TeamsContext), of).join(', ');
  if (!owners) return null;
  const title = `Owned by team ${owners}`;
  return inSentence ? (
    <span className="owner after:content-[attr(data-team)]" title={title} data-team={owners} />
  ) : (
    <>
      {' '}
      <span className="owner ml-0" title={title}>
        <span className="sr-only">team </span>
        <bdi>{owners}</bdi>
      </span>
    </>
  );
}
