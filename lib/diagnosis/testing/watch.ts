import { uniq } from 'es-toolkit';
import { tellIncident } from '@/lib/answer/tell';
import { DEFAULT_THRESHOLDS, isAdvisory } from '@/lib/causes/causes';
import { unreadSample } from '@/lib/collector/nodes/node-tracker';
import { createObserver } from '@/lib/collector/observer';
import {
  admin,
  deadAdmin,
  fromBroker,
  partition,
  pollAt,
  slowRound,
} from '@/lib/collector/testing/polls';
import type {
  ConsumerGroup,
  EligibleLeaders,
  PartitionOffsets,
  LogDirs,
  PartitionState,
  Reassignment,
  ReplicationThrottle,
  Settings,
  SlowAdminSnapshot,
} from '@/lib/model/admin-snapshot';
import type { BrokerSignals } from '@/lib/model/broker-signals';
import { DEFAULT_LIMITS, type DiagnosisSettings } from '@/lib/model/cluster-settings';
import { succeeded, type Outcome } from '@/lib/model/outcome';
import type { LagHistory, PollBatch } from '@/lib/model/poll-batch';
import type { Quorum } from '@/lib/model/quorum';
import type { Quota } from '@/lib/model/quota';
import type { ClientSample, ListenerSample, NodeSample } from '@/lib/model/samples';
import type { TriageQuestion } from '@/lib/model/triage';
import { inPlainText } from '@/lib/text/plain-text';
import { createDiagnosis } from '../diagnosis';
import { findingsOf, incidentsOf, triageOfBatches } from './from-batches';

const CALM: Partial<BrokerSignals> = {
  handlerIdle: 0.95,
  networkIdle: 0.95,
  busiestListenerIdle: 0.95,
  bytesInPerSec: 1e6,
  bytesOutPerSec: 1e6,
  replicationBytesInPerSec: 2e6,
  replicationBytesOutPerSec: 2e6,
  messagesInPerSec: 1000,
  requestsPerSec: 300,
  produceRequestsPerSec: 100,
  fetchConsumerRequestsPerSec: 100,
  fetchConsumerLocalMeanMs: 1,
  errorsPerSec: 0,
  produceTotalMeanMs: 5,
  produceLocalMeanMs: 1,
  produceRemoteMeanMs: 3,
  produceDelayed: 0,
  underReplicatedPartitions: 0,
  offlineLogDirs: 0,
  uncleanablePartitions: 0,
  deadCleanerThreads: 0,
  offsetCommitsPerSec: 1,
  unknownTopicsPerSec: 0,
  isrShrinks: 0,
  isrExpands: 0,
  gcTimeShare: 0.01,
  cpuCores: 1,
  uptimeSeconds: 86_400,
};

type Reading = Partial<BrokerSignals> &
  Partial<
    Pick<
      NodeSample,
      | 'clients'
      | 'topics'
      | 'errors'
      | 'dropped'
      | 'unproven'
      | 'mayLackClients'
      | 'oneMinuteRates'
      | 'restarted'
      | 'listeners'
      | 'addresses'
    >
  >;
/** `unread` is a scrape that failed, and `pending` one still under way. */
type BrokerState = Reading | 'unread' | 'pending';

/** How one poll differs from a calm cluster of three brokers. */
export interface State {
  1?: BrokerState;
  2?: BrokerState;
  3?: BrokerState;
  intervalSeconds?: number;
  admin?: 'dead' | 'none';
  live?: number[];
  withoutListener?: number[];
  kafkaVersion?: string;
  partitions?: PartitionState[];
  /** Not read unless given. */
  eligibleLeaders?: EligibleLeaders[];
  quorum?: Outcome<Quorum>;
  quotas?: Quota[];
  reassignments?: Reassignment[];
  groups?: ConsumerGroup[];
  /** Not read unless given. */
  offsets?: PartitionOffsets[];
  /** Replaces parts of the round of costly calls. */
  slow?: Partial<SlowAdminSnapshot>;
  topicSettings?: Settings;
  brokerSettings?: (id: number) => Settings;
  throttles?: (id: number) => ReplicationThrottle[];
  logDirs?: (id: number) => LogDirs;
}

/** Topic `orders`, with a partition led by each broker and these brokers out of every ISR that they follow. */
export const orders = (...behind: number[]): PartitionState[] =>
  [1, 2, 3].map((leader, index) =>
    partition('orders', index, {
      leader,
      isr: [1, 2, 3].filter((id) => id === leader || !behind.includes(id)),
    }),
  );

export const client = (
  clientId: string | null,
  more: Partial<ClientSample> = {},
): ClientSample => ({
  quotaType: 'produce',
  user: null,
  clientId,
  usage: 1e6,
  throttleMs: 0,
  grouped: false,
  ...more,
});

export const listener = (name: string, more: Partial<ListenerSample> = {}): ListenerSample => ({
  listener: name,
  connections: 4,
  openedPerSec: 0,
  attemptsPerSec: 0,
  blockedShare: 0,
  rateDelayMs: 0,
  ipDelayMs: 0,
  failedLoginsPerSec: 0,
  failedReauthenticationsPerSec: 0,
  ...more,
});

function nodeOf(nodeId: 1 | 2 | 3, state: State, seconds: number): NodeSample {
  const up = state.withoutListener?.includes(nodeId) || (state.live?.includes(nodeId) ?? true);
  const own = up ? (state[nodeId] ?? {}) : 'unread';
  const blank = { ...unreadSample(nodeId, 'broker', 'pending', seconds), up };
  if (own === 'pending') return blank;
  if (own === 'unread') {
    return { ...blank, status: 'failed', failure: { code: 'refused', message: 'Refused.' } };
  }
  const { clients = [], topics = [], errors = [], dropped = [], restarted = false, ...rest } = own;
  const {
    listeners = [listener('CLIENT')],
    addresses = [],
    unproven,
    mayLackClients,
    oneMinuteRates,
    ...figures
  } = rest;
  const signals = { ...blank.signals, ...CALM, ...figures };
  const reading = { clients, topics, errors, dropped, restarted, listeners, addresses, signals };
  return {
    ...blank,
    ...reading,
    unproven,
    mayLackClients,
    oneMinuteRates,
    status: 'read',
    dialect: 'brakelight',
  };
}

function adminOf(state: State) {
  if (state.admin) return { admin: state.admin === 'dead' ? deadAdmin() : null };
  const { live = [1, 2, 3], partitions = orders(), quotas, reassignments, groups = [] } = state;
  const { withoutListener, kafkaVersion, eligibleLeaders } = state;
  const settings = { 'min.insync.replicas': '2', ...state.topicSettings };
  const fromEach = <T>(answer?: (id: number) => T) =>
    answer ? live.flatMap((id) => fromBroker(answer(id), id)) : [];
  const topics = uniq(partitions.map(({ topic }) => topic));
  return {
    admin: {
      ...admin({ live, withoutListener, kafkaVersion, partitions, quotas, reassignments }),
      eligibleLeaders: eligibleLeaders && succeeded(eligibleLeaders),
      quorum: state.quorum,
    },
    slowAdmin: slowRound({
      topicConfigs: succeeded(topics.map((topic) => ({ topic, settings }))),
      brokerConfigs: live.flatMap((id) =>
        fromBroker(
          { 'num.io.threads': '8', 'max.connections': '2147483647', ...state.brokerSettings?.(id) },
          id,
        ),
      ),
      groups: fromBroker(groups),
      replicationThrottles: fromEach(state.throttles),
      logDirs: fromEach(state.logDirs),
      ...(state.offsets && { offsets: fromBroker(state.offsets) }),
      ...state.slow,
    }),
  };
}

/** A made-up cluster under the real diagnosis, after nine polls in the `usual` state. */
export function watch(usual: State = {}, chosen: Partial<DiagnosisSettings> = {}) {
  const settings = {
    expected: { clients: [], topics: [] },
    linkBytesPerSec: null,
    thresholds: DEFAULT_THRESHOLDS,
    ...chosen,
  };
  let observe = createObserver(DEFAULT_LIMITS);
  const batches: PollBatch[] = [];
  const judgements = () => batches.map(({ judgement }) => judgement);
  let diagnosis = createDiagnosis(settings, null);
  let seconds = 0;

  const cluster = {
    poll(times: number, change: State = {}) {
      const state = { ...usual, ...change };
      const { intervalSeconds = 10 } = state;
      for (let done = 0; done < times; done++) {
        const { observation, writes } = observe(
          pollAt((seconds += intervalSeconds), {
            ...adminOf(state),
            intervalMs: intervalSeconds * 1000,
          }),
        );
        const nodes = ([1, 2, 3] as const).map((id) => nodeOf(id, state, intervalSeconds));
        batches.push({
          ...writes,
          nodes,
          setup: null,
          judgement: diagnosis.judge({ ...observation, nodes }),
        });
      }
      return cluster;
    },
    /** Goes on from what the database would hold. */
    restartCollector(downSeconds = 0, edited: Partial<DiagnosisSettings> = {}, lag?: LagHistory) {
      seconds += downSeconds;
      Object.assign(settings, edited);
      const openIncidents = incidentsOf(batches).filter(({ closedAt }) => closedAt === null);
      diagnosis = createDiagnosis(settings, {
        findings: findingsOf(batches).filter(
          ({ until, incidentId }) =>
            until === null || openIncidents.some(({ id }) => id === incidentId),
        ),
        openIncidents,
        lag,
        coverage: judgements().at(-1)!.coverage,
        isrEvents: batches.flatMap(({ isrEvents }) => isrEvents),
        signals: batches.flatMap(({ at, nodes }) =>
          nodes.map(({ nodeId, signals }) => ({ at, brokerId: nodeId, signals })),
        ),
      });
      return cluster;
    },
    /** A restart also loses the earlier offsets by which a backlog is dated. */
    forgetOffsets() {
      observe = createObserver(DEFAULT_LIMITS);
    },
    now: () => batches.at(-1)!.at,
    /** As stored, without the advisories. */
    findings: () => findingsOf(batches).filter(({ kind }) => !isAdvisory(kind)),
    incidents: () =>
      incidentsOf(batches).map((one) => inPlainText(tellIncident(one, batches.at(-1)!.at))),
    batches,
    /** Of the last so many seconds. */
    triage: (question: TriageQuestion = {}, lastSeconds = 900) =>
      triageOfBatches(batches, {
        question,
        range: { from: cluster.now() - lastSeconds * 1000, to: cluster.now() },
      }),
    between: (from: number, to: number, question: TriageQuestion = {}) =>
      triageOfBatches(batches, { question, range: { from, to } }),
    /** What triage lists, but for the advisories, such as `gc-pressure on 2`. */
    listed: (question: TriageQuestion = {}) =>
      cluster
        .triage(question)
        .findings.filter(({ kind }) => !isAdvisory(kind))
        .map(({ kind, subject }) => `${kind} on ${subject.broker ?? 'any'}`),
  };
  return cluster.poll(9);
}
