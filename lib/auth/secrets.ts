import { createHash, timingSafeEqual } from 'node:crypto';

export const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Takes as long however much of the guess is right. */
export const isSameSecret = (guess: string, secret: string): boolean =>
  timingSafeEqual(digest(guess.normalize()), digest(secret.normalize()));
