import { uniqBy } from 'es-toolkit';
import type { BrokerAddress } from '@/lib/model/admin-snapshot';
import type { ClusterSettings } from '@/lib/model/cluster-settings';
import type { Failure } from '@/lib/model/outcome';
import type { PrometheusHealth, Relabelling } from '@/lib/model/prometheus-health';
import type { NodeScrape } from '@/lib/model/scrape';
import { MINUTE_MS, SECOND_MS } from '@/lib/model/time-range';
import { createApi, type Session } from './api';
import { PrometheusError } from './prometheus-error';
import { prometheusOf, type Reading, startReading } from './reading';
import { findRelabelling } from './relabelling';
import { createRounds, type Round } from './rounds';
import { nameOf } from './targets';

const RELABELLING_EVERY_MS = 5 * MINUTE_MS;

export interface LiveRound extends Round {
  prometheus: PrometheusHealth;
}

type Node = Pick<NodeScrape, 'nodeId' | 'role' | 'url'>;

const unread = (node: Node, at: number, { code, message }: Failure): NodeScrape => ({
  ...node,
  monotonicMs: at,
  durationMs: 0,
  outcome: { ok: false, failure: { code, message } },
});

/** One cluster's present in Prometheus: each read gives the scrapes that are new since the last. */
export function createLiveSource(cluster: ClusterSettings) {
  const settings = prometheusOf(cluster);
  const api = createApi(cluster, settings, 'live');
  const closing = new AbortController();
  const rounds = createRounds(true);
  let reading: Reading | undefined;
  let known: Node[] = [];
  let intervalMs: number | null = null;
  let relabelling: { at: number; gaps: string; found?: Relabelling } = { at: -Infinity, gaps: '' };

  const withListed = (brokers: readonly BrokerAddress[]) =>
    uniqBy(
      [...known, ...brokers.map(({ id }): Node => ({ nodeId: id, role: 'broker', url: '' }))],
      ({ nodeId }) => nodeId,
    );

  async function read(session: Session, at: number, brokers: readonly BrokerAddress[]) {
    const startedMs = performance.now();
    reading ??= await startReading(session, cluster);
    const range = { from: at, to: at };
    const surveyed = await reading.survey(session, range, brokers);
    const { nodes, idsFrom, unnamed, hasDuplicates } = surveyed;
    if (nodes.length === 0) throw await reading.whyNone(session, range);
    known = nodes.map(({ nodeId, role, targets: [first] }) => ({
      nodeId,
      role,
      url: first ? nameOf(first.target) : '',
    }));
    intervalMs = reading.intervalOf(nodes, at);
    const from = rounds.neededFrom(nodes, at, intervalMs) - SECOND_MS;
    const round = rounds.at(
      nodes,
      at,
      intervalMs,
      await reading.load(session, surveyed, { from, to: at }),
    );

    const given = new Set([...round.scrapes.map(({ nodeId }) => nodeId), ...round.pendingNodes]);
    const absent = withListed(brokers)
      .filter(({ nodeId }) => !given.has(nodeId) && brokers.some(({ id }) => id === nodeId))
      .map((node) =>
        unread(node, at, {
          code: 'no-kafka-metrics',
          message: `Kafka lists this broker, and Prometheus has no series that are known to be its own.`,
        }),
      );
    // A new gap may be the work of a new rule.
    const counts = round.scrapes.map(({ outcome }) =>
      outcome.ok ? outcome.value.dropped.length : 0,
    );
    const gaps = counts.length > 0 ? String(Math.max(...counts)) : relabelling.gaps;
    const sinceMs = at - relabelling.at;
    if (sinceMs >= RELABELLING_EVERY_MS || (gaps !== relabelling.gaps && sinceMs >= MINUTE_MS)) {
      await reading.server.readConfig(session);
      const found = await findRelabelling(session, reading.server, nodes);
      relabelling = { at: found ? at : -Infinity, gaps, found };
    }
    const prometheus: PrometheusHealth = {
      problem: null,
      intervalMs: reading.measuredIntervalMs(),
      idsFrom,
      unnamed,
      hasDuplicates,
      series: reading.seriesIn(nodes),
      queries: session.queries,
      durationMs: performance.now() - startedMs,
      relabelling: relabelling.found,
    };
    return { ...round, scrapes: [...round.scrapes, ...absent], prometheus };
  }

  /** Every node is a blind spot, with that cause. */
  const failedRound = (
    at: number,
    brokers: readonly BrokerAddress[],
    error: PrometheusError,
  ): LiveRound => ({
    scrapes: withListed(brokers).map((node) => unread(node, at, error)),
    pendingNodes: [],
    prometheus: { problem: { code: error.code, message: error.message, fixes: error.fixes } },
  });

  return {
    /** Never throws. `brokers` are those that Kafka lists. */
    async read(at: number, brokers: readonly BrokerAddress[]): Promise<LiveRound> {
      try {
        return await api.work(closing.signal, (session) => read(session, at, brokers));
      } catch (error) {
        const unexpected = `Prometheus at ${settings.url} could not be read (${(error as Error).name}).`;
        const cause =
          error instanceof PrometheusError ? error : new PrometheusError('other', unexpected);
        return failedRound(at, brokers, cause);
      }
    },
    failedRound,
    nodes: withListed,
    /** Null until it has been read once. */
    intervalMs: () => intervalMs,
    close(): void {
      closing.abort();
      api.close();
    },
  };
}

/** For the doctor, and for a cluster whose present comes from the exporters. */
export async function checkPrometheus(
  cluster: ClusterSettings,
  brokers: readonly BrokerAddress[],
  signal?: AbortSignal,
): Promise<LiveRound> {
  const source = createLiveSource(cluster);
  const close = () => source.close();
  signal?.addEventListener('abort', close);
  try {
    return await source.read(Date.now(), brokers);
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}
