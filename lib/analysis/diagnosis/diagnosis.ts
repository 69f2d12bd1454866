import type { DiagnosisSettings } from '@/lib/model/cluster-settings';
import {
  makesSlow,
  type BlindSpot,
  type CheckMade,
  type Condition,
  type Judgement,
} from '@/lib/model/finding';
import type { Observation } from '@/lib/model/observation';
import type { DiagnosisMemory } from '@/lib/model/poll-batch';
import { SECOND_MS } from '@/lib/model/time-range';
import { createRules } from '../rules/all-rules';
import type { RuleContext, RuleResult } from '../rules/rule';
import { isThrottlingRuledOut } from '../rules/throttle-visibility';
import { createBrokerHistory } from './broker-history';
import { explains, rootCauses } from './causes';
import { freshForMs, nextCoverage } from './coverage';
import { createFindingTracker } from './finding-tracker';
import { createIncidentTracker } from './incident-tracker';
import { createReplicationHealth } from './replication-health';

interface Diagnosis {
  judge(observation: Observation): Judgement;
}

const TOO_EARLY: BlindSpot = {
  kind: 'coverage',
  summary: 'Something looks wrong, but there have been too few polls to confirm it.',
  brokers: [],
  essential: true,
};

/** Trouble on a node that Kafka says is gone has ended, though nothing there can be checked. */
function wasChecked({ kind, reach }: Condition, made: CheckMade[], context: RuleContext): boolean {
  const check = made.find((candidate) => candidate.kind === kind);
  if (check?.brokers.length === 0) return true;
  const present = context.nodes.filter(({ up }) => up !== false);
  if (present.length === 0 || (!check && reach.brokers.length === 0)) return false;
  return present.every(
    ({ nodeId }) => !reach.brokers.includes(nodeId) || check?.brokers.includes(nodeId),
  );
}

function troubleOn(id: number, slow: Condition[]) {
  const reaching = slow.filter(
    ({ reach, subject }) => reach.brokers.includes(id) || subject.broker === id,
  );
  if (reaching.length === 0) return 'none';
  return reaching.every(({ kind }) => kind === 'latency-unexplained') ? 'unexplained' : 'explained';
}

/** Judges one cluster's polls, in order. */
export function createDiagnosis(
  settings: DiagnosisSettings,
  memory: DiagnosisMemory | null,
): Diagnosis {
  const { thresholds } = settings;
  const rules = createRules().map((run) => ({ run, last: null as RuleResult | null }));
  const history = createBrokerHistory(thresholds, memory);
  const replicationOf = createReplicationHealth();
  const findings = createFindingTracker(settings, memory?.findings ?? []);
  const incidents = createIncidentTracker(thresholds, memory);
  let coverage = memory?.coverage ?? null;
  let isrEvents = memory?.isrEvents ?? [];
  let pollsWatched = 0;

  function contextOf(observation: Observation): RuleContext {
    const windowStart = observation.at - thresholds.flapWindowSeconds * SECOND_MS;
    isrEvents = isrEvents.concat(observation.isrEvents).filter(({ at }) => at >= windowStart);
    return {
      ...observation,
      ...settings,
      brokers: history.views(observation),
      replication: observation.gaps.metadata ? null : replicationOf(observation.cluster),
      recentIsrEvents: isrEvents,
      isOpen: findings.isOpen,
    };
  }

  return {
    judge(observation) {
      const { at, intervalMs } = observation;
      if (coverage && at - coverage.until > freshForMs(intervalMs)) pollsWatched = 0;
      const context = contextOf(observation);
      const results = rules.flatMap((rule) => (rule.last = rule.run(context) ?? rule.last) ?? []);
      const made = results.flatMap((result) => result.made);
      const seen = results.flatMap(({ conditions }) => conditions);
      const slow = seen.filter(({ kind }) => makesSlow(kind));
      const sightings = seen.filter(
        (sighting) =>
          sighting.kind !== 'latency-unexplained' ||
          !slow.some((cause) => explains(cause, sighting)),
      );
      for (const broker of context.brokers) history.learn(broker, at, troubleOn(broker.id, slow));

      const changed = findings.update({
        at,
        intervalMs,
        sightings,
        wasChecked: (finding) =>
          wasChecked(finding, made, context) || results.some(({ releases }) => releases?.(finding)),
      });
      const open = findings.open();
      const roots = rootCauses(open);
      for (const [effect, { id }] of roots) {
        if (effect.causeId !== id) changed.add(Object.assign(effect, { causeId: id }));
      }
      const changedIncidents = incidents.update(at, open, roots, changed);

      const blindSpots = results.flatMap((result) => result.blindSpots);
      const unconfirmed = sightings.some(
        ({ kind, key }) => makesSlow(kind) && !findings.isOpen(key),
      );
      if (pollsWatched++ <= thresholds.confirmPolls && unconfirmed) blindSpots.push(TOO_EARLY);
      coverage = nextCoverage(coverage, context, {
        made,
        blindSpots,
        throttlingRuledOut: isThrottlingRuledOut(context),
      });
      return {
        findings: [...changed].map((finding) => ({ ...finding })),
        incidents: changedIncidents,
        coverage,
      };
    },
  };
}
