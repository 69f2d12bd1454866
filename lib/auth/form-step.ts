import { randomUUID } from 'node:crypto';
import { InputError } from '@/lib/model/input-error';
import type { Logger } from '@/lib/model/logger';
import { readBody } from '@/lib/io/request-body';
import { DAY_MS } from '@/lib/model/time-range';
import { returnPath } from '@/lib/model/web-access';
import { limitAttempts } from './attempts';
import { Rejection } from './replies';
import { sealedCookie } from './seals';
import { isSameSecret } from './secrets';
import type { Admission, Sessions } from './sessions';
import type { Step } from './sign-in-step';
import type { Site } from './site';

const MOST_GUESSES = 10;
const KNOWN_BROWSER_MS = 365 * DAY_MS;

export function admitByPassword(password: string, guess: string): Admission | null {
  if (!isSameSecret(guess, password)) return null;
  return {
    viewer: { name: 'shared password', method: 'password' },
    credential: password,
  };
}

/** Signs in with what was typed into the form. */
export function formStep(
  admit: (guess: string) => Admission,
  { key, site, sessions, logger }: { key: string; site: Site; sessions: Sessions; logger: Logger },
): Step {
  const attempts = limitAttempts('password', MOST_GUESSES, logger);
  // A browser that has signed in before is counted by itself, so others' guesses cannot lock it out.
  const knownBrowser = sealedCookie<string>(key, site, 'brakelight-browser', KNOWN_BROWSER_MS);
  return async (visit) => {
    const body = await readBody(visit.request.iterator({ destroyOnReturn: false })).catch(
      (error: unknown) => {
        throw error instanceof InputError
          ? new Rejection(413, error.code, error.message, { connection: 'close' })
          : new Rejection(400, 'invalid-body', 'The form did not arrive whole.');
      },
    );
    const form = new URLSearchParams(body);
    visit.next = returnPath(form.get('next'));
    const guess = form.get('password')?.trim() ?? '';
    const browser = await knownBrowser.read(visit.headers);
    const client = browser ? { address: browser, through: 'a known browser' } : visit.client;
    await sessions.begin(visit, await attempts.run(client, () => admit(guess)));
    await knownBrowser.write(visit, browser ?? randomUUID());
    return visit.next;
  };
}
