import { setupReport } from '@/lib/doctor/setup-report';
import type { PerBroker, SlowAdminSnapshot } from '@/lib/model/admin-snapshot';
import type { ClusterSettings } from '@/lib/model/cluster-settings';
import { succeeded, type Outcome } from '@/lib/model/outcome';
import type { RawPoll } from '@/lib/model/raw-poll';
import { indexed, listed } from '@/lib/model/readings';
import type { NodeSample } from '@/lib/model/samples';
import type { NodeScrape } from '@/lib/model/scrape';
import type { SetupReport } from '@/lib/model/setup-report';

const LONGEST_AGE_MS = 60_000;

const stateOf = (outcome: Outcome<unknown>) => (outcome.ok ? 'ok' : outcome.failure.code);

const emptied = <T>(calls: PerBroker<T>[], empty: (value: T) => T): PerBroker<T>[] =>
  calls.map(({ brokerId, outcome }) => ({
    brokerId,
    outcome: outcome.ok ? succeeded(empty(outcome.value)) : outcome,
  }));

/** A report needs only which calls worked, and what they say of each partition takes megabytes. */
const withoutPartitions = (slow: SlowAdminSnapshot): SlowAdminSnapshot => ({
  ...slow,
  offsets: emptied(slow.offsets, () => []),
  groups: emptied(slow.groups, () => []),
  logDirs: emptied(slow.logDirs, (dirs) => ({ ...dirs, replicas: [] })),
});

/** Each scrape as the page checks found it. */
function withPageChecks(poll: RawPoll, nodes: NodeSample[]): RawPoll {
  const samples = new Map(nodes.map((node) => [node.nodeId, node]));
  const scrapes = poll.scrapes.map((scrape): NodeScrape => {
    const sample = samples.get(scrape.nodeId);
    if (!sample || !scrape.outcome.ok) return scrape;
    const { failure, dropped, lost, cached } = sample;
    if (failure) return { ...scrape, outcome: { ok: false, failure } };
    const checked = listed({ ...indexed(scrape.outcome.value), dropped, lost, cached });
    return { ...scrape, outcome: succeeded(checked) };
  });
  return { ...poll, scrapes };
}

/** Gives a new set-up report when a source or some of its series come or go, and otherwise about once a minute. */
export function createSetupWatch(
  settings: ClusterSettings,
): (poll: RawPoll, nodes: NodeSample[]) => SetupReport | null {
  let last: RawPoll | null = null;
  let lastSlow: SlowAdminSnapshot | null = null;
  let reported = { at: -Infinity, sources: '' };

  /** A source that is merely late stands as it last was. */
  function withLateSources(poll: RawPoll): RawPoll {
    const late = last?.scrapes.filter(({ nodeId }) => poll.pendingNodes.includes(nodeId)) ?? [];
    const admin = poll.admin ?? last?.admin ?? null;
    return {
      ...poll,
      admin,
      adminPending: poll.adminPending && !admin,
      scrapes: [...poll.scrapes, ...late].sort((a, b) => a.nodeId - b.nodeId),
      pendingNodes: poll.pendingNodes.filter((id) => !late.some(({ nodeId }) => nodeId === id)),
    };
  }

  return (poll, nodes) => {
    last = withLateSources(withPageChecks(poll, nodes));
    const { admin, scrapes, scheduledAt: at } = last;
    const sources = [
      settings.fileProblem,
      poll.prometheus && [poll.prometheus.problem?.code, poll.prometheus.problem?.fixes.length],
      admin && [stateOf(admin.metadata), stateOf(admin.quotas)],
      scrapes.map(({ nodeId, outcome }) => [
        nodeId,
        outcome.ok
          ? [outcome.value.dialect, outcome.value.dropped.length, outcome.value.cached]
          : stateOf(outcome),
      ]),
    ].join();
    if (poll.slowAdmin) lastSlow = withoutPartitions(poll.slowAdmin);
    if (!poll.slowAdmin && sources === reported.sources && at - reported.at < LONGEST_AGE_MS)
      return null;
    reported = { at, sources };
    return setupReport(settings, last, lastSlow);
  };
}
