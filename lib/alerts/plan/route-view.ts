import { isPlainObject, mapValues, uniq } from 'es-toolkit';
import { matchesAny } from '@/lib/model/name-pattern';
import type { AnswerFacts } from '@/lib/answer/answer-facts';
import { isOfGroups, isThrottling } from '@/lib/causes/causes';
import type { AlertMessage } from '@/lib/model/alert';
import type { AlertRoute } from '@/lib/model/alert-route';
import type { Subject } from '@/lib/model/finding';
import type { Part } from '@/lib/model/words';

/** What a destination may hear. One that takes only some clients hears no other client's or group's name. */
export interface RouteView {
  /** Set where it hears only what these teams' members may see. */
  teams: string[] | undefined;
  only: AnswerFacts['only'];
  /** A copy of JSON-like data, without the other names in its words and subjects. */
  hide: <T>(value: T) => T;
}

const HIDDEN = '…';

/** Only a destination's own findings reach it, so the groups that they are about are its own. */
function subjectGroups(value: unknown, key?: string): string[] {
  if (key === 'subject') return [(value as Subject).group ?? []].flat();
  if (Array.isArray(value)) return value.flatMap((each) => subjectGroups(each));
  return isPlainObject(value)
    ? Object.entries(value).flatMap(([name, each]) => subjectGroups(each, name))
    : [];
}

/**
 * `entries` are the routes that share one name, and so one destination. A process that has none of
 * them may still word the end of an `earlier` alert, for another to send.
 */
export function viewOf(entries: AlertRoute[], earlier?: AlertMessage): RouteView {
  const hide = <T>(value: T) => value;
  if (entries.length === 0) return { teams: earlier?.forTeams, only: undefined, hide };
  const teams = entries.every((entry) => entry.teams)
    ? uniq(entries.flatMap((entry) => entry.teams ?? []))
    : undefined;
  return entries.every(({ clients }) => clients)
    ? { teams, ...clientsView(entries) }
    : { teams, only: undefined, hide };
}

function clientsView(entries: AlertRoute[]): Omit<RouteView, 'teams'> {
  const patterns = entries.flatMap(({ clients }) => clients ?? []);
  const isOwn = (...names: (string | null | undefined)[]) =>
    names.some((name) => name != null && matchesAny(patterns, name));

  function hideIn(parts: Part[], ownGroups: string[]): Part[] {
    const references = parts.filter((part) => typeof part !== 'string');
    const ownUsers = references.flatMap((part) =>
      part.kind === 'client' && isOwn(part.name) ? [part.user] : [],
    );
    return parts.map((part) => {
      if (typeof part === 'string') return part;
      if (part.kind === 'client') return isOwn(part.name, part.user) ? part : HIDDEN;
      if (part.kind === 'group') return ownGroups.includes(part.name) ? part : HIDDEN;
      return part.kind !== 'user' || isOwn(part.name) || ownUsers.includes(part.name)
        ? part
        : HIDDEN;
    });
  }

  function hide(value: unknown, ownGroups: string[], key?: PropertyKey): unknown {
    if (key === 'parts') return hideIn(value as Part[], ownGroups);
    if (key === 'subject') {
      const { clientId, user, ...place } = value as Subject;
      return isOwn(clientId, user) ? value : place;
    }
    if (Array.isArray(value)) return value.map((each) => hide(each, ownGroups));
    return isPlainObject(value)
      ? mapValues(value, (each, name) => hide(each, ownGroups, name))
      : value;
  }

  return {
    only: {
      name: 'your clients',
      tells: ({ kind, subject, reach }) =>
        !(isThrottling(kind) || isOfGroups(kind, { subject, reach })) ||
        isOwn(subject.clientId, subject.user, ...(reach.clients ?? [])),
    },
    hide: <T>(value: T) => hide(value, subjectGroups(value)) as T,
  };
}
