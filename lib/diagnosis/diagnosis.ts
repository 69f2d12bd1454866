import { createReplicationHealth } from '@/lib/analysis/isr/replication-health';
import type { Poll, Trouble } from '@/lib/causes/cause';
import { CAUSES, isThrottling, makesSlow } from '@/lib/causes/causes';
import type { DiagnosisSettings } from '@/lib/model/cluster-settings';
import type { BlindSpot, CheckMade, Coverage, Judgement } from '@/lib/model/finding';
import type { Observation } from '@/lib/model/observation';
import type { DiagnosisMemory } from '@/lib/model/poll-batch';
import { pollWeight, usualPollsIn } from '@/lib/model/sparse-polls';
import { SECOND_MS } from '@/lib/model/time-range';
import { createBrokerHistory } from './broker-history';
import { gapAfterMs, nextCoverage } from './coverage';
import { createFindingTracker, link } from './finding-tracker';
import { createIncidentTracker } from './incident-tracker';
import { createJudges, type Seen } from './judges';
import { explains, outgrownEffects, rootCauses } from './root-causes';
import { signsIn } from './signs';

interface Diagnosis {
  judge(observation: Observation): Judgement;
  warmUp(observation: Observation): void;
  adopt(memory: DiagnosisMemory): void;
}

const TOO_EARLY: BlindSpot = {
  kind: 'coverage',
  summary: 'Something looks wrong, but there have been too few polls to confirm it.',
  brokers: [],
  essential: true,
};

/** A rate takes two readings, so trouble can have begun before the first poll that could check for it. */
const POLLS_BEFORE_A_START = 2;

/** Trouble on a node that Kafka says is gone has ended, though nothing there can be checked. */
function covers(made: CheckMade[], { kind, reach }: Trouble, { nodes }: Poll): boolean {
  const check = made.find((candidate) => candidate.kind === kind);
  if (check?.brokers.length === 0) return true;
  const present = nodes.filter(({ up }) => up !== false);
  if (present.length === 0 || (!check && reach.brokers.length === 0)) return false;
  return present.every(
    ({ nodeId }) => !reach.brokers.includes(nodeId) || check?.brokers.includes(nodeId),
  );
}

const hides = ({ kind, brokers, essential }: BlindSpot, trouble: Trouble) =>
  essential && kind === trouble.kind && trouble.reach.brokers.some((id) => brokers.includes(id));

/** The rates of a sparse poll or a cached page cover several usual polls, so slowness in them has lasted that long. */
function pollsSpanned({ kind, reach }: Trouble, { nodes, intervalMs, thresholds }: Poll): number {
  const own =
    CAUSES[kind].averages === 'time'
      ? Math.min(usualPollsIn(intervalMs), thresholds.confirmPolls)
      : pollWeight(intervalMs, thresholds.confirmPolls);
  if (!makesSlow(kind)) return own;
  const seconds = nodes
    .filter(({ nodeId, status }) => status === 'read' && reach.brokers.includes(nodeId))
    .map((node) => (node.cached ? node.seconds : 0));
  return seconds.length === 0
    ? own
    : Math.max(own, Math.round((Math.min(...seconds) * SECOND_MS) / intervalMs));
}

/** By the latest scrape of the brokers that it reaches. None for what the admin API may have told. */
function lagsOf({ kind, reach, lastedMs }: Seen, { at, intervalMs, nodes, gaps }: Poll) {
  const isOfMetrics = CAUSES[kind].averages ?? isThrottling(kind);
  if (!isOfMetrics && gaps.metadata !== 'unconfigured') return {};
  const times = nodes
    .filter(({ nodeId }) => reach.brokers.includes(nodeId))
    .flatMap(({ scrapedAt }) => scrapedAt ?? []);
  if (times.length === 0) return {};
  const lagMs = Math.min(intervalMs, at - Math.max(...times));
  const endLagMs = lagMs + (CAUSES[kind].averages || lastedMs ? intervalMs / 2 : 0);
  return { lagMs: lastedMs ? endLagMs + lastedMs : lagMs, endLagMs };
}

function troubleOn(id: number, slow: Trouble[]) {
  const reaching = slow.filter(
    ({ reach, subject }) => reach.brokers.includes(id) || subject.broker === id,
  );
  if (reaching.length === 0) return 'none';
  return reaching.every(({ kind }) => CAUSES[kind].symptom) ? 'unexplained' : 'explained';
}

/** Judges one cluster's polls, in order. */
export function createDiagnosis(
  settings: DiagnosisSettings,
  memory: DiagnosisMemory | null,
  clusterName = '',
): Diagnosis {
  const { thresholds } = settings;
  const history = createBrokerHistory(thresholds, memory);
  const replicationOf = createReplicationHealth();
  const findings = createFindingTracker(settings, memory?.findings ?? []);
  let incidents = createIncidentTracker(thresholds, memory);
  const judgeAll = createJudges(findings, memory);
  let coverage = memory?.coverage ?? null;
  let isrEvents = memory?.isrEvents ?? [];
  /** Of the last few polls since this process began, or last missed some. */
  let lately: Coverage[] = [];

  function pollOf(observation: Observation): Poll {
    const { at, intervalMs } = observation;
    const windowStart = at - thresholds.flapWindowSeconds * SECOND_MS;
    isrEvents = isrEvents.concat(observation.isrEvents).filter((event) => event.at >= windowStart);
    if (coverage && at - coverage.until > gapAfterMs(intervalMs)) lately = [];
    return {
      ...observation,
      ...settings,
      brokers: history.views(observation),
      replication: observation.gaps.metadata ? null : replicationOf(observation.cluster),
      recentIsrEvents: isrEvents,
      followsOn: lately.length > 0,
      holds: [],
    };
  }

  function look(observation: Observation) {
    const poll = pollOf(observation);
    const judged = judgeAll(poll);
    return { poll, judged, slow: judged.seen.filter(({ kind }) => makesSlow(kind)) };
  }

  return {
    warmUp(observation) {
      const { poll, slow } = look(observation);
      for (const broker of poll.brokers) history.learn(broker, poll.at, troubleOn(broker.id, slow));
    },

    adopt(stored) {
      findings.adopt(stored.findings, coverage?.until ?? 0);
      incidents = createIncidentTracker(thresholds, stored);
      if (stored.signals.length > 0) history.remember(stored);
    },

    judge(observation) {
      const { at, intervalMs } = observation;
      const { poll, judged, slow } = look(observation);
      const seen = judged.seen.filter(
        (one) =>
          !CAUSES[one.kind].symptom || !slow.some((cause) => explains(cause, one, intervalMs)),
      );
      const checks = { ...judged, signs: signsIn(poll, seen, judged.failures.length === 0) };
      for (const broker of poll.brokers) history.learn(broker, at, troubleOn(broker.id, slow));

      let next = nextCoverage(coverage, poll, checks);
      const before = lately.slice(-POLLS_BEFORE_A_START);
      const { changed, measurements } = findings.update({
        cluster: `${clusterName} ${observation.cluster.kafkaClusterId}`,
        at,
        intervalMs,
        seen,
        pollsSpanned: (trouble) => pollsSpanned(trouble, poll),
        lagsOf: (trouble) => lagsOf(trouble, poll),
        wasChecked: (trouble) => judged.wasChecked(trouble) ?? covers(judged.made, trouble, poll),
        isInSight: (trouble) => judged.wasChecked(trouble) ?? covers(next.made, trouble, poll),
        wasInSight: (trouble) =>
          before.length === POLLS_BEFORE_A_START &&
          before.every(
            ({ made, blindSpots }) =>
              covers(made, trouble, poll) && !blindSpots.some((spot) => hides(spot, trouble)),
          ),
      });
      const open = findings.open();
      const roots = rootCauses(open, intervalMs);
      for (const [effect, { id }] of roots) link(effect, { causeId: id }, at, changed);
      for (const effect of outgrownEffects(open, roots))
        link(effect, { causeId: null }, at, changed);
      const lasting = open.filter(
        (one) =>
          one.incidentId ||
          !findings.isTentative(one) ||
          !findings.isTentative(roots.get(one) ?? one),
      );
      const changedIncidents = incidents.update({ at, intervalMs, open: lasting, roots, changed });

      const unconfirmed = seen.some(({ kind, key }) => makesSlow(kind) && !findings.find(key));
      if (unconfirmed && lately.length <= thresholds.confirmPolls) {
        next = nextCoverage(coverage, poll, {
          ...checks,
          blindSpots: [...judged.blindSpots, TOO_EARLY],
        });
      }
      coverage = next;
      lately = [...lately.slice(-thresholds.confirmPolls), coverage];
      return {
        // The trackers go on changing their own.
        findings: [...changed].map((one) => ({
          ...one,
          spells: one.spells.map((spell) => ({ ...spell })),
        })),
        measurements,
        incidents: changedIncidents,
        coverage,
        failures: judged.failures,
      };
    },
  };
}
