import { uniq } from 'es-toolkit';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { secretIn, type SignInSettings } from '@/lib/model/auth-settings';
import type { Logger } from '@/lib/model/logger';
import type { RequestHeaders, SignedIn } from '@/lib/model/web-access';
import { ATTEMPT_WINDOW_SECONDS, limitAttempts } from './attempts';
import type { Client } from './client-address';
import { Rejection } from './replies';
import { digest, isSameSecret } from './secrets';
import type { Admission } from './sessions';

const MOST_GUESSES = 20;
/** A random token this long cannot be guessed, so others' failures need not lock it out. */
const STRONG_LENGTH = 24;

export const bearerIn = (headers: RequestHeaders): string | undefined =>
  /^Bearer +(.+)$/i.exec(headers.get('authorization') ?? '')?.[1];

export const wrongToken = () =>
  new Rejection(401, 'wrong-token', 'That token is not one of auth.tokens, nor a team’s.', {
    'www-authenticate': 'Bearer realm="Brakelight", error="invalid_token"',
  });

export const secretsIn = ({ tokens, teamTokens }: SignInSettings): string[] => [
  ...tokens.map(secretIn),
  ...teamTokens.map(({ token }) => token),
];

/** Who a token stands for now. One that turns up twice, as in a renewed file, gives the lesser role. */
export function holderOf({ tokens, teamTokens }: SignInSettings, secret: string): SignedIn | null {
  const memberOf = uniq(teamTokens.filter(({ token }) => token === secret).map(({ team }) => team));
  if (memberOf.length > 0) {
    return { name: `token of ${memberOf.join(', ')}`, method: 'token', role: 'member', memberOf };
  }
  const index = tokens.findIndex((entry) => secretIn(entry) === secret);
  const entry = tokens[index];
  if (entry === undefined) return null;
  const { name = `token ${index + 1}`, role = 'operator' } = typeof entry === 'string' ? {} : entry;
  return { name, method: 'token', role, memberOf };
}

export function createTokens(settings: SignInSettings, logger: Logger) {
  if (secretsIn(settings).some((token) => token.length < STRONG_LENGTH)) {
    logger.warn('A token in the config is short. Make one with: openssl rand -hex 32');
  }
  const attempts = limitAttempts('token', MOST_GUESSES, logger);
  const tried = new RateLimiterMemory({ points: 1, duration: ATTEMPT_WINDOW_SECONDS });

  function find(guess: string): (Admission & { viewer: SignedIn }) | null {
    const credential = secretsIn(settings).find((token) => isSameSecret(guess, token));
    const viewer = credential && holderOf(settings, credential);
    return viewer ? { viewer, credential } : null;
  }

  async function check(guess: string, client: Client): Promise<void> {
    const isRight = find(guess) !== null;
    if (isRight && guess.length >= STRONG_LENGTH) return;
    // A scraper that repeats an old token makes one guess, and must not lock its neighbours out.
    const key = `${client.address} ${digest(guess).toString('base64')}`;
    if (await tried.get(key)) throw wrongToken();
    await attempts.run(client, async () => {
      if (isRight) return;
      await tried.penalty(key);
      throw wrongToken();
    });
  }

  return { find, check };
}
