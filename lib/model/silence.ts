import type { Incident } from './finding';
import { DAY_MS } from './time-range';

export const LONGEST_SILENCE_MS = 30 * DAY_MS;
export const FURTHEST_START_MS = 365 * DAY_MS;

export interface Author {
  /** Null without sign-in. */
  by: string | null;
  /** Set where they acted for these teams, and not as an operator. */
  byTeams?: string[];
}

/** Holds back new alerts. The resolution of one that was already made is still sent. */
export interface Silence extends Author {
  id: string;
  /** An incident, and later ones with the same cause. With no `broker` either, it is the whole cluster's. */
  incident: { id: string; key: string; summary: string } | null;
  broker?: number;
  /** When it was set. */
  since: number;
  /** Only where it was set ahead of time. */
  startsAt?: number;
  until: number;
  reason: string;
  /** Set where somebody ended it early. */
  ended?: Author;
}

export const hasStarted = ({ startsAt }: Silence, at: number): boolean =>
  startsAt === undefined || startsAt <= at;

export const inEffect = (silences: Silence[], at: number): Silence[] =>
  silences.filter((silence) => hasStarted(silence, at) && at <= silence.until);

export const isClusterWide = ({ incident, broker }: Silence): boolean =>
  !incident && broker === undefined;

export type Silenceable = Pick<Incident, 'id' | 'key' | 'kind' | 'subject'>;

/** A quota is no trouble of the broker that enforces it. */
export const blamedBroker = ({ kind, subject }: Silenceable): number | undefined =>
  kind === 'client-throttled' ? undefined : subject.broker;

export function silenceCovers({ incident, broker }: Silence, trouble: Silenceable): boolean {
  if (broker !== undefined) return blamedBroker(trouble) === broker;
  return !incident || incident.id === trouble.id || incident.key === trouble.key;
}
