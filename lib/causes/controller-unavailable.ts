import { union } from 'es-toolkit';
import { z } from 'zod';
import { valueOrNull } from '@/lib/model/outcome';
import type { NodeSample } from '@/lib/model/samples';
import { pollWeight } from '@/lib/model/sparse-polls';
import { threshold } from '@/lib/model/thresholds';
import { SECOND_MS } from '@/lib/model/time-range';
import { named } from '@/lib/text/named';
import { capital, IS, quantity, say, verb } from '@/lib/text/words';
import {
  cannotTell,
  defineCause,
  SLOWNESS,
  type Condition,
  type Judge,
  type Link,
  type Poll,
  type Told,
} from './cause';
import { figure, figureLine, sourceOf } from './shared/evidence';
import { either, sameBroker } from './shared/links';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'controller-unavailable': 'controllerSilentSeconds';
  }
}

/** Records in this many polls on end show that the controller writes even when idle, which can be switched off. */
const STEADY_POLLS = 5;

const schema = z.object({
  /** `broker` is one that is cut off from an active controller. */
  scope: z.enum(['cluster', 'broker']),
  /** Those that were seen to get nothing. */
  brokers: z.array(z.number()),
  unansweredSeconds: figure,
  /** The least among them. */
  metadataAgeSeconds: figure,
  limitSeconds: z.number(),
  leaderId: figure,
});
type Facts = z.infer<typeof schema>;

const ageOf = ({ signals }: NodeSample) => signals.metadataAgeSeconds ?? 0;

/** A broker that is starting applies nothing while it loads its logs, and has no replicas until then. */
const hasStalled = (node: NodeSample, limitSeconds: number) =>
  node.signals.metadataRecordsPerSec === 0 &&
  ageOf(node) >= limitSeconds &&
  Boolean(node.signals.partitionCount);

const isHearing = ({ signals }: NodeSample) => Boolean(signals.metadataRecordsPerSec);

function blindSpotsOf({ quorum, brokers }: Poll, isSeen: boolean) {
  if (quorum?.ok === false && !isSeen) {
    return cannotTell(`Cannot tell whether a controller is active. ${quorum.failure.message}`)
      .blindSpots;
  }
  const unmeasured = brokers
    .filter(({ now }) => now.status === 'read' && now.signals.metadataAgeSeconds === null)
    .map(({ id }) => id);
  if (valueOrNull(quorum)?.state !== 'led' || unmeasured.length === 0) return [];
  const summary = say`Cannot tell whether the controller reaches ${named.brokers(unmeasured)}: the exporter does not give the age of the metadata. The Setup page has the fix.`;
  // The quorum has a leader, and it fences a broker that is cut off, so the verdict needs no caveat.
  return cannotTell(summary).blindSpots;
}

function judge(): Judge<Facts> {
  let log: { highWatermark: number; grewAt: number } | null = null;
  let pollsHeard = 0;

  return (poll, open) => {
    const quorum = valueOrNull(poll.quorum);
    const limitSeconds = poll.thresholds.controllerSilentSeconds;
    // One that is cut off is soon fenced, and so is no longer among `poll.brokers`.
    const measured = poll.nodes.filter(
      ({ role, signals }) => role === 'broker' && signals.metadataRecordsPerSec !== null,
    );
    const stalled = measured.filter((node) => hasStalled(node, limitSeconds));
    const isHeard = measured.some(isHearing);
    if (pollsHeard < STEADY_POLLS)
      pollsHeard = isHeard ? pollsHeard + pollWeight(poll.intervalMs, STEADY_POLLS) : 0;
    if (quorum?.state === 'led' && quorum.highWatermark !== log?.highWatermark) {
      log = { highWatermark: quorum.highWatermark, grewAt: log ? poll.at : -Infinity };
    }
    const facts = (nodes: NodeSample[]) => ({
      brokers: nodes.map(({ nodeId }) => nodeId),
      unansweredSeconds: null,
      metadataAgeSeconds: nodes.length > 0 ? Math.round(Math.min(...nodes.map(ageOf))) : null,
      limitSeconds,
      leaderId: quorum?.state === 'led' ? quorum.leaderId : null,
    });

    function ofCluster(): Condition<Facts>[] {
      const seen = { ...facts(stalled), scope: 'cluster' as const };
      if (quorum?.state === 'unanswered') {
        const seconds = Math.round(quorum.silentMs / SECOND_MS);
        if (seconds < limitSeconds && stalled.length === 0 && !open.has()) return [];
        const brokers = union(seen.brokers, quorum.askedThrough).sort((a, b) => a - b);
        return [whole({ ...seen, brokers, unansweredSeconds: seconds })];
      }
      const isTelling = pollsHeard >= STEADY_POLLS || open.has();
      return !quorum && stalled.length > 0 && isTelling ? [whole(seen)] : [];
    }
    const whole = (seen: Facts): Condition<Facts> => ({
      severity: 'critical',
      subject: {},
      reach: { brokers: poll.brokers.map(({ id }) => id), topics: null },
      facts: seen,
    });

    const missedRecords = (node: NodeSample) =>
      isHeard || (log?.grewAt ?? 0) > poll.at - ageOf(node) * SECOND_MS + 2 * poll.intervalMs;
    const cutOff = (node: NodeSample): Condition<Facts> => ({
      key: String(node.nodeId),
      severity: 'critical',
      subject: { broker: node.nodeId },
      reach: { brokers: [node.nodeId], topics: null },
      facts: { ...facts([node]), scope: 'broker' },
    });

    // After an election, brokers can hear the new leader while their requests still wait on the old.
    const isActive = quorum?.state === 'led' || isHeard;
    const conditions = isActive ? stalled.filter(missedRecords).map(cutOff) : ofCluster();
    const isSeen = isActive || conditions.length > 0;
    return {
      conditions,
      checked: isSeen ? 'cluster' : [],
      blindSpots: blindSpotsOf(poll, isSeen),
      wasChecked({ subject }) {
        const node = poll.nodes.find(({ nodeId }) => nodeId === subject.broker);
        return node && (isHearing(node) || (isActive && stalled.includes(node)));
      },
    };
  };
}

function words(facts: Facts): Told {
  const bound = { over: facts.limitSeconds };
  const brokers = facts.brokers.length > 0 ? named.brokers(facts.brokers) : 'the broker asked';
  const evidence = [
    ...figureLine('No answer from a controller for', facts.unansweredSeconds, 'seconds', {
      bound,
      source: 'DescribeQuorum request',
    }),
    ...figureLine('Age of the last metadata record', facts.metadataAgeSeconds, 'seconds', {
      bound,
      source: sourceOf('metadataLagMs'),
    }),
    ...(facts.leaderId === null
      ? []
      : [{ label: 'Active controller', observed: `node ${facts.leaderId}` }]),
  ];
  if (facts.scope === 'broker') {
    return {
      summary: say`${capital(brokers)} ${verb('runs but takes', 'ran but took')} in nothing from the active controller, so it ${verb('does', 'did')} not learn which partitions it ${verb('leads', 'led')}.`,
      evidence,
      advice: [
        {
          text: say`Check the path from ${brokers} to the controllers’ listener: firewall, DNS and certificates. Its log says whether it cannot connect, or cannot apply a record. Clients that still talk to it may wait or fail.`,
        },
      ],
    };
  }
  return {
    // Unanswered requests alone may be waiting on a leader that has been replaced.
    summary:
      facts.metadataAgeSeconds === null
        ? say`No controller ${verb('answers', 'answered')} the requests passed on by ${brokers}.`
        : say`No controller ${verb('reaches', 'reached')} ${brokers}, so leaders and ISRs ${verb('cannot', 'could not')} change.`,
    notes: [
      say`Without a controller, Kafka ${verb('keeps', 'kept')} listing brokers and ISRs as they last were, even if one ${verb('has', 'had')} failed since.`,
    ],
    evidence,
    advice: [
      {
        text: 'Check that a majority of the controllers run and reach each other, and that the brokers reach them. On one that runs, look for long GC pauses and a full or hanging metadata disk.',
      },
      {
        text: 'Restart no broker meanwhile. Reads and writes go on while every replica keeps up, but a leader that stops is not replaced, and a follower that stops holds up writes with acks=all.',
      },
    ],
  };
}

const ofWholeCluster: Link = ({ subject }) => subject.broker === undefined;

export const controllerUnavailable = defineCause({
  ...SLOWNESS,
  kind: 'controller-unavailable',
  title: 'Controller unavailable',
  hurts: ['produce', 'fetch'],
  explains: {
    // The controller fences a broker that it does not hear from.
    'broker-down': sameBroker,
    'slow-replication': either(sameBroker, ofWholeCluster),
    'request-errors': sameBroker,
  },
  thresholds: {
    controllerSilentSeconds: threshold(
      10,
      'number',
      'Brokers that get nothing from a controller for this long are without one.',
    ),
  },
  charts: { signals: ['metadataAgeSeconds', 'metadataRecordsPerSec'], isr: true },
  facts: { version: 1, schema },
  judge,
  words,
  passed: { words: say`A controller ${IS} active`, beliedBy: [] },
  forTeam: () => ({
    seen: 'Creating or changing topics may have timed out, and so may requests to a broker that was no longer the leader.',
    change: null,
  }),
  action: 'Check that most controllers run and can be reached. Restart no broker.',
  brief: ({ scope, brokers, metadataAgeSeconds, unansweredSeconds, limitSeconds }) => ({
    figure:
      metadataAgeSeconds === null
        ? say`No answer for ${quantity(unansweredSeconds ?? limitSeconds, 'seconds')}`
        : say`No new metadata for ${quantity(metadataAgeSeconds, 'seconds')}`,
    action:
      scope === 'broker'
        ? say`Check the path from ${named.brokers(brokers)} to the controllers: firewall, DNS, certificates.`
        : undefined,
  }),
  margin: {
    signals: ['metadataAgeSeconds'],
    words: (age) => `brokers’ metadata ${age} old at most`,
  },
});
