import { DEFAULT_THRESHOLDS } from '@/lib/causes/causes';
import { freshForMs } from '@/lib/diagnosis/coverage';
import { link } from '@/lib/diagnosis/finding-tracker';
import { createIncidentTracker } from '@/lib/diagnosis/incident-tracker';
import { rootCauses } from '@/lib/diagnosis/root-causes';
import { stageOf } from '@/lib/model/alert';
import type { AlertRoute } from '@/lib/model/alert-route';
import type { BlindSpot, Finding } from '@/lib/model/finding';
import type { Team } from '@/lib/model/teams';
import { operator } from '@/lib/queries/scope';
import { createOutbox } from '@/lib/store/alerts/outbox';
import type { Database } from '@/lib/store/database';
import { batch, finding } from '@/lib/store/testing/batches';
import { newCluster } from '@/lib/store/testing/both-databases';
import { SILENT } from '@/lib/store/testing/places';
import { createPlanner } from '../planner';

export const INTERVAL_MS = 30_000;

const unread = (brokers: number[]): BlindSpot[] => [
  {
    kind: 'coverage',
    summary: 'The exporter gave no data.',
    brokers,
    essential: true,
    silent: 'exporter',
  },
];
const checked = (brokers: number[]) => [{ kind: 'handler-saturated' as const, brokers }];
const SIGHTS = {
  full: { made: checked([1, 2]), blindSpots: [] },
  partial: { made: checked([1]), blindSpots: unread([2]) },
  none: { made: [], blindSpots: unread([1, 2]) },
};

/** A cluster whose findings and sight a test dictates, with real incidents, a real store and a planner. */
export async function story(database: Database, routes: AlertRoute[], teams: Team[] = []) {
  const id = await newCluster(database);
  const outbox = createOutbox(database.connection.writes);
  const incidents = createIncidentTracker(DEFAULT_THRESHOLDS, null);
  const cluster = async () => (await outbox.realClusters()).find((each) => each.id === id)!;
  const options = { outbox, viewer: operator(database.store, teams), logger: SILENT };
  const newPlanner = async (known = routes) => createPlanner(known, await cluster(), options);
  const open = new Set<Finding>();
  const changed = new Set<Finding>();
  let planner = await newPlanner();
  let run = { sight: '', since: 0 };

  const self = {
    id,
    /** The latest poll. Stories stay in the past, as real polls do. */
    at: Date.now() - 3 * 3_600_000,
    watched: true,
    begin(parts: Parameters<typeof finding>[0] = {}): Finding {
      const since = self.at + INTERVAL_MS;
      const key = parts.key ?? parts.kind ?? 'throttled';
      const begun = finding({
        id: `${key}-${since}`,
        key,
        since,
        lastHeldAt: since,
        incidentId: null,
        ...parts,
      });
      open.add(begun);
      return begun;
    },
    end(ended: Finding) {
      open.delete(ended);
      const until = ended.lastHeldAt;
      Object.assign(ended.spells[0]!, { end: 'cleared', holdsUntil: until });
      changed.add(Object.assign(ended, { until, overBy: until + INTERVAL_MS, endSeen: true }));
    },
    async poll(count: number, sight: keyof typeof SIGHTS = 'full') {
      for (let index = 0; index < count; index++) {
        const at = (self.at += INTERVAL_MS);
        for (const held of sight === 'none' ? [] : open) {
          Object.assign(held.spells[0]!, {
            end: null,
            until: at,
            holdsUntil: at + freshForMs(INTERVAL_MS),
          });
          changed.add(Object.assign(held, { lastHeldAt: at }));
        }
        for (const hidden of sight === 'none' ? open : []) {
          Object.assign(hidden.spells[0]!, { end: 'unseen', holdsUntil: hidden.lastHeldAt });
          changed.add(hidden);
        }
        const roots = rootCauses([...open], INTERVAL_MS);
        for (const [effect, cause] of roots) link(effect, { causeId: cause.id }, at, changed);
        if (run.sight !== sight) run = { sight, since: at };
        const poll = batch(at, {
          intervalMs: INTERVAL_MS,
          incidents: incidents.update({
            at,
            intervalMs: INTERVAL_MS,
            open: [...open],
            roots,
            changed,
          }),
        });
        poll.judgement.findings = [...changed];
        Object.assign(poll.judgement.coverage, SIGHTS[sight], { since: run.since });
        await database.writer.writePoll(id, poll);
        changed.clear();
        // Twice, as the planner looks more often than polls come.
        for (let looks = self.watched ? 2 : 0; looks > 0; looks--)
          await planner.look(await cluster(), 1000);
      }
    },
    /** The planner keeps looking, and no poll comes. */
    async stall(ms: number) {
      const same = await cluster();
      for (let waited = 0; waited < ms; waited += 3000) await planner.look(same, 3000);
      self.at += ms;
      run = { sight: '', since: 0 };
    },
    restart: async (known = routes) => void (planner = await newPlanner(known)),
    deliveries: () => database.store.deliveries(id),
    /** Every message so far, sorted, each as `route step kind`. */
    told: async () =>
      (await self.deliveries())
        .map(({ route, message }) =>
          `${route} ${stageOf(message)} ${'finding' in message ? message.finding.kind : ''}`.trim(),
        )
        .sort(),
  };
  await self.poll(1);
  return self;
}
