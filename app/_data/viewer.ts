import { headers } from 'next/headers';
import { redirect, unstable_rethrow } from 'next/navigation';
import { cache } from 'react';
import type { Team } from '@/lib/model/teams';
import { SIGN_IN_PATHS, type SignedIn } from '@/lib/model/web-access';
import type { Viewer } from '@/lib/queries/scope';
import { accessForWeb, viewerOf } from '@/lib/queries/web';

const findViewer = cache(() => viewerOf(headers));

/** The web server turns strangers away first. This holds if a request ever gets round it. */
export const getViewer = async (): Promise<Viewer> =>
  (await findViewer()) ?? redirect(SIGN_IN_PATHS.page);

/** The teams to show beside names. None for a stranger, or for a member to whom every name is their one team's. */
export async function loadOwners(): Promise<Team[]> {
  const viewer = await findViewer().catch((error: unknown) => unstable_rethrow(error));
  return viewer && (viewer.role !== 'member' || viewer.memberOf.length > 1) ? viewer.teams : [];
}

/** Null both for a stranger and where no sign-in is needed. */
export const getSignedIn = async (): Promise<SignedIn | null> =>
  (await accessForWeb()?.signIn?.identify(await headers())) ?? null;
