import { type AuthSettings, secretIn, type SignInSettings } from '@/lib/model/auth-settings';
import { DAY_MS } from '@/lib/model/time-range';
import { Refusal } from './forms/form';
import { WAYS } from './sections/auth';
import type { WrittenTeam } from './sections/teams';

const NO_WAY_IN: SignInSettings = {
  password: null,
  tokens: [],
  teamTokens: [],
  oidc: null,
  sessionMs: 7 * DAY_MS,
  trustedProxies: [],
};

function refuseTwoRoles({ password, tokens }: SignInSettings, teams: WrittenTeam[]) {
  const others = [password, ...tokens.map(secretIn)];
  const index = teams.findIndex((team) => team.tokens.some((token) => others.includes(token)));
  if (index < 0) return;
  throw new Refusal(
    'A token here is also in auth, where it gives more than a team’s view. Give the team one of its own.',
    ['teams', index, 'tokens'],
  );
}

/** Adds the teams' ways in to those of `auth`, and checks that there is one in all. */
export function withTeamSignIn(
  auth: AuthSettings | undefined,
  teams: WrittenTeam[],
): AuthSettings | undefined {
  const teamTokens = teams.flatMap(({ name, tokens }) =>
    tokens.map((token) => ({ team: name, token })),
  );
  if (teamTokens.length === 0 && (!auth || auth === 'none')) return auth;
  if (auth === 'none') {
    throw new Refusal(
      '`none` shows everything to everyone, so the teams’ tokens would hide nothing. Remove it, or those tokens.',
      ['auth'],
    );
  }
  const settings = { ...(auth ?? NO_WAY_IN), teamTokens };
  const { password, tokens, oidc } = settings;
  refuseTwoRoles(settings, teams);
  if (!oidc) {
    if (password || tokens.length + teamTokens.length > 0) return settings;
    throw new Refusal(`This has no way to sign in. ${WAYS}`, ['auth']);
  }
  const teamGroups = teams.flatMap(({ name, signInGroups }) =>
    signInGroups.map((group) => ({ team: name, group })),
  );
  const listed = [oidc.allow, oidc.viewers].flatMap((people) => Object.values(people ?? {}).flat());
  if (listed.length + teamGroups.length > 0) return { ...settings, oidc: { ...oidc, teamGroups } };
  throw new Refusal('Say who may sign in: give allow with emails, domains or groups.', [
    'auth',
    'oidc',
    'allow',
  ]);
}
