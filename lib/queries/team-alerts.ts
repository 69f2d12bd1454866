import { omitBy } from 'es-toolkit';
import type { StoredRange } from '@/lib/answer/answer-facts';
import { isThrottling } from '@/lib/causes/causes';
import type { Finding, Incident } from '@/lib/model/finding';
import type { TimeRange } from '@/lib/model/time-range';
import { isWithheld } from '@/lib/model/withheld';
import { asMemberOf, type Viewer } from './scope';
import { isOnOtherBrokers } from './team-view/findings';

export type TeamAlertReads = ReturnType<typeof teamAlertReads>;

/** What alerts to these teams are made of: what their members would see on the pages. */
export function teamAlertReads(viewer: Viewer, teams: string[], clusterId: number, now: number) {
  const { store } = asMemberOf(viewer, teams);
  const read = (range: TimeRange): Promise<StoredRange> => store.storedRange(clusterId, range, now);
  return {
    read,
    /** A page can say that a throttled client may be the team's. That is too little to wake them for. */
    async concerns({ id, kind, lastHeldAt }: Finding): Promise<boolean> {
      const { findings, team } = await read({ from: lastHeldAt, to: lastHeldAt });
      const shown = findings.find((finding) => finding.id === id);
      if (!shown || isOnOtherBrokers(shown, team?.brokers ?? null)) return false;
      return !isThrottling(kind) || team?.relationTo(shown) === 'own';
    },
    /** Null if it does not reach them. */
    async incident({ id, openedAt, lastHeldAt }: Incident): Promise<Incident | null> {
      const listed = await store.incidents(clusterId, { from: openedAt, to: lastHeldAt });
      const shown = listed.find((incident) => incident.id === id);
      if (!shown) return null;
      const isOthers = (name: unknown) => typeof name === 'string' && isWithheld(name);
      return { ...shown, subject: omitBy(shown.subject, isOthers) };
    },
  };
}
