import { createLane } from '@/lib/io/lane';
import type { BrokerAddress } from '@/lib/model/admin-snapshot';
import { type ClusterSettings, readsPrometheusLive } from '@/lib/model/cluster-settings';
import type { PrometheusHealth } from '@/lib/model/prometheus-health';
import type { RawPoll } from '@/lib/model/raw-poll';
import { MINUTE_MS } from '@/lib/model/time-range';
import { formatDuration } from '@/lib/model/units';
import { checkPrometheus, createLiveSource, type LiveRound } from '@/lib/prometheus/live';
import { PrometheusError } from '@/lib/prometheus/prometheus-error';

const CHECK_EVERY_MS = { whileWell: 30 * MINUTE_MS, whileFailing: MINUTE_MS };

/** Prometheus's part in a cluster's live polls. */
export interface PrometheusPart {
  start(at: number, brokers: BrokerAddress[]): Promise<void>;
  /** Adds what has been read to the poll. */
  join(poll: RawPoll, brokers: BrokerAddress[]): RawPoll;
  close(): void;
}

/** It stands in for the exporters, and its scrapes set the pace. */
function scrapesFrom(settings: ClusterSettings, url: string): PrometheusPart {
  const source = createLiveSource(settings);
  let asked = { at: 0, brokers: [] as BrokerAddress[] };
  let health: PrometheusHealth | undefined;
  const lane = createLane(
    () => source.read(asked.at, asked.brokers),
    ({ prometheus }) => !prometheus.problem,
  );

  function take(
    { scheduledAt, intervalMs }: RawPoll,
    brokers: BrokerAddress[],
  ): Omit<LiveRound, 'prometheus'> {
    const state = lane.take(intervalMs);
    if (state.status === 'pending') {
      const nodes = source.nodes(brokers);
      const controllers = nodes.filter(({ role }) => role === 'controller');
      const [pendingNodes = [], pendingControllers] = [nodes, controllers].map((some) =>
        some.map(({ nodeId }) => nodeId),
      );
      return { scrapes: [], pendingNodes, pendingControllers };
    }
    const silence = (ms: number) =>
      new PrometheusError(
        'timeout',
        `Prometheus at ${url} has not answered for ${formatDuration(ms)}.`,
      );
    const round =
      state.status === 'done'
        ? state.result
        : source.failedRound(scheduledAt, brokers, silence(state.silentMs));
    health = round.prometheus;
    return round;
  }

  return {
    start(at, brokers) {
      asked = { at, brokers };
      return lane.start();
    },
    join(poll, brokers) {
      const { scrapes, pendingNodes, pendingControllers = [] } = take(poll, brokers);
      // A controller that has an address of its own is read there.
      const isLeft = (id: number) =>
        !settings.controllerMetrics.some(({ nodeId }) => nodeId === id);
      return {
        ...poll,
        intervalMs: source.intervalMs() ?? poll.intervalMs,
        scrapes: [...scrapes.filter(({ nodeId }) => isLeft(nodeId)), ...poll.scrapes],
        pendingNodes: [...pendingNodes.filter(isLeft), ...poll.pendingNodes],
        pendingControllers: [
          ...pendingControllers.filter(isLeft),
          ...(poll.pendingControllers ?? []),
        ],
        prometheus: health,
      };
    },
    close: () => source.close(),
  };
}

/** The exporters give the present, so it is only looked at now and then, for the Setup page. */
function healthOf(settings: ClusterSettings): PrometheusPart {
  const closing = new AbortController();
  let health: PrometheusHealth | undefined;
  let dueAt = -Infinity;
  return {
    start(at, brokers) {
      if (at < dueAt) return Promise.resolve();
      dueAt = Infinity;
      void checkPrometheus(settings, brokers, closing.signal).then(({ prometheus }) => {
        health = prometheus;
        dueAt = at + (health.problem ? CHECK_EVERY_MS.whileFailing : CHECK_EVERY_MS.whileWell);
      });
      return Promise.resolve();
    },
    join: (poll) => ({ ...poll, prometheus: health }),
    close: () => closing.abort(),
  };
}

export function createPrometheusPart(settings: ClusterSettings): PrometheusPart | null {
  if (!settings.prometheus) return null;
  return readsPrometheusLive(settings)
    ? scrapesFrom(settings, settings.prometheus.url)
    : healthOf(settings);
}
