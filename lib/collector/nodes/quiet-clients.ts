import type { QuotaType } from '@/lib/model/quota';
import type { ClientSample } from '@/lib/model/samples';

/** A client with this share of a broker's use is not quiet. */
const BUSY_SHARE = 0.01;
const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/gi;

/** Replaces each word that has a digit in it, or is all hex: `consumer-web-7f3a-12` becomes `consumer-web-*`. */
export const patternOf = (name: string): string =>
  name
    .replace(UUID, '*')
    .replace(/[a-z0-9]+/gi, (word) => (/\d|^[a-f]{5,}$/i.test(word) ? '*' : word))
    .replace(/\*(?:[-_.:]\*)+/g, '*');

interface Group {
  members: ClientSample[];
  sample: ClientSample;
}

function gather(samples: ClientSample[], rename: (name: string) => string): Group[] {
  const groups = new Map<string, Group>();
  for (const member of samples) {
    const { quotaType, usage, throttleMs } = member;
    const user = member.user && rename(member.user);
    const clientId = member.clientId && rename(member.clientId);
    const key = `${quotaType} ${user?.length} ${user}${clientId}`;
    let group = groups.get(key);
    if (!group) {
      const sample = { quotaType, user, clientId, usage: null, throttleMs, grouped: true };
      groups.set(key, (group = { members: [], sample }));
    }
    group.members.push(member);
    if (usage !== null) group.sample.usage = (group.sample.usage ?? 0) + usage;
  }
  return [...groups.values()];
}

/** Merges the largest families first, so that services with a name of their own keep it. */
function mergeFamilies(quiet: ClientSample[], room: number): ClientSample[] {
  let excess = quiet.length - room;
  return gather(quiet, patternOf)
    .sort((a, b) => b.members.length - a.members.length)
    .flatMap(({ members, sample }) => {
      if (excess <= 0 || members.length === 1) return members;
      excess -= members.length - 1;
      return sample;
    });
}

/** Brings the series down to about `mostSeries`. Throttled and busy clients are all kept. */
export function groupQuietClients(
  samples: ClientSample[],
  throttled: Set<ClientSample>,
  mostSeries: number,
): ClientSample[] {
  const totals: Record<QuotaType, number> = { produce: 0, fetch: 0, request: 0, mutation: 0 };
  for (const { quotaType, usage } of samples) totals[quotaType] += usage ?? 0;
  const isKept = (sample: ClientSample) =>
    throttled.has(sample) || (sample.usage ?? 0) > totals[sample.quotaType] * BUSY_SHARE;

  const kept = samples.filter(isKept);
  const room = Math.max(0, mostSeries - kept.length);
  const quiet = mergeFamilies(
    samples.filter((sample) => !isKept(sample)),
    room,
  );
  if (quiet.length <= room) return [...kept, ...quiet];

  // The names follow no pattern, and keeping some would still add new series without end.
  const isNamedFamily = ({ grouped, user, clientId }: ClientSample) =>
    grouped && /[^*]/.test(`${user ?? ''}${clientId ?? ''}`);
  const families = new Set(quiet.filter(isNamedFamily).slice(0, room / 2));
  const rest = gather(
    quiet.filter((sample) => !families.has(sample)),
    () => '*',
  );
  return [...kept, ...families, ...rest.map(({ sample }) => sample)];
}
