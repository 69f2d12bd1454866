import { meanBy, sum, sumBy } from 'es-toolkit';
import { leaderWithout } from '@/lib/analysis/capacity/failover/load-shift';
import { createLimitLookup } from '@/lib/analysis/quotas/precedence';
import type { PartitionState } from '@/lib/model/admin-snapshot';
import { BROKER_SIGNALS, unmeasuredSignals } from '@/lib/model/broker-signals';
import type { PollBatch } from '@/lib/model/poll-batch';
import type { Quota } from '@/lib/model/quota';
import type { ClientSample, NodeSample } from '@/lib/model/samples';
import { DAY_MS, HOUR_MS, SECOND_MS } from '@/lib/model/time-range';
import { createNoise, wander } from '../noise';
import { batchGainOf, bytesPerSecOf, DISK_GROWTH, FLOWS, isDuring, loadOf, startOf } from './story';
import type { Flow, Story } from './story';

const MIB = 2 ** 20;
const SALE_FACTOR = 2;
const NIGHT_JOB_BYTES_PER_SEC = 3.1 * MIB;
const COPYING_BYTES_PER_SEC = 12 * MIB;
const COPYING_HANDLERS = 0.18;
const LEAST_IDLE = 0.03;

/** The cluster as the played polls find it, which is where its past has to end. */
export interface Stage {
  /** Polls without a fault, in which all was measured. */
  calm: PollBatch[];
  partitions: PartitionState[];
  quotas: Quota[];
}

const topicOn = (node: NodeSample, flow: Flow) => node.topics.find((t) => t.topic === flow.topic);

/** A broker while it is calm: its mean signals, and how each flow passes through it. */
function habitsOf(samples: NodeSample[]) {
  const usual = unmeasuredSignals();
  for (const signal of BROKER_SIGNALS) {
    if (samples.every(({ signals }) => signals[signal] !== null))
      usual[signal] = meanBy(samples, ({ signals }) => signals[signal] ?? 0);
  }
  const flows = FLOWS.map((flow) => {
    const meanOf = (rate: 'bytesInPerSec' | 'messagesInPerSec' | 'batchesPerSec') =>
      meanBy(samples, (node) => topicOn(node, flow)?.[rate] ?? 0);
    const bytesIn = meanOf('bytesInPerSec');
    const [messages, batches] = [meanOf('messagesInPerSec'), meanOf('batchesPerSec')];
    return { flow, bytesIn, messages, batches };
  });
  return { samples, usual, flows, load: loadOf(flows) };
}

export function createNodeSimulator({ calm, partitions, quotas }: Stage, story: Story) {
  const noise = createNoise('demo');
  const limitOf = createLimitLookup(quotas);
  const absences = [...story.restarts, story.crash];
  const brokers = (calm[0]?.nodes ?? []).map(({ nodeId }) => ({
    nodeId,
    ...habitsOf(calm.flatMap(({ nodes }) => nodes.filter((node) => node.nodeId === nodeId))),
  }));

  /** What a flow's producer would send to each broker, were it not for its quota. */
  function demandOf(flow: Flow, index: number, at: number, lost: number[]): Map<number, number> {
    const own = partitions.filter(({ topic }) => topic === flow.topic);
    const weights = own.map(
      ({ leader }) => brokers.find(({ nodeId }) => nodeId === leader)?.flows[index]?.bytesIn ?? 0,
    );
    const isOnSale = flow.producer === 'storefront' && isDuring(at, story.sale);
    const total = bytesPerSecOf(flow, at, story) * (isOnSale ? SALE_FACTOR : 1);
    const demand = new Map<number, number>();
    const add = (id: number, bytes: number) => demand.set(id, (demand.get(id) ?? 0) + bytes);
    own.forEach((partition, place) =>
      add(leaderWithout(partition, lost) ?? 0, (total * (weights[place] ?? 0)) / sum(weights)),
    );
    if (flow.producer === 'inventory-sync' && isDuring(at, story.nightJob)) {
      add(story.nightJob.broker, NIGHT_JOB_BYTES_PER_SEC);
    }
    return demand;
  }

  function clientOf(
    clientId: string,
    quotaType: 'produce' | 'fetch',
    demand: number,
  ): ClientSample {
    const series = { clientId, user: null, quotaType };
    const usage = Math.min(demand, limitOf(series)?.value ?? Infinity);
    return {
      ...series,
      usage,
      throttleMs: usage < demand ? 400 * (demand / usage) : 0,
      grouped: false,
    };
  }

  return (at: number, seconds: number): NodeSample[] => {
    const lost = absences.filter((absence) => isDuring(at, absence)).map(({ broker }) => broker);
    const live = brokers.filter(({ nodeId }) => !lost.includes(nodeId));
    const demands = FLOWS.map((flow, index) => demandOf(flow, index, at, lost));
    const served = live.map((broker) => {
      const node = noise.pick(broker.samples);
      // A longer sample is the mean of more polls, and strays less.
      const straying = Math.sqrt(node.seconds / seconds);
      const flows = broker.flows.map(({ flow, ...usual }, index) => {
        const demand = (demands[index]?.get(broker.nodeId) ?? 0) * noise.factor(0.02 * straying);
        const producer = clientOf(flow.producer, 'produce', demand);
        const bytesIn = producer.usage ?? 0;
        const gain = bytesIn / usual.bytesIn;
        const clients = [producer, clientOf(flow.consumer, 'fetch', bytesIn)];
        const [messages, batches] = [
          usual.messages * gain,
          usual.batches * batchGainOf(flow, gain),
        ];
        return { flow, clients, bytesIn, messages, batches };
      });
      return { broker, node, straying, flows, bytesIn: sumBy(flows, ({ bytesIn }) => bytesIn) };
    });
    const clusterBytesIn = sumBy(served, ({ bytesIn }) => bytesIn);
    const isCopying = isDuring(at, story.reassignment);
    const copying = isCopying ? COPYING_BYTES_PER_SEC : 0;
    const daysLeft = (story.to - at) / DAY_MS;

    return served.map(({ broker, node, straying, flows, bytesIn }) => {
      const { nodeId, usual } = broker;
      const signals = { ...usual };
      for (const signal of BROKER_SIGNALS) {
        const mean = usual[signal];
        if (mean) signals[signal] = mean + ((node.signals[signal] ?? mean) - mean) * straying;
      }
      const load = loadOf(flows);
      load.handlers += isCopying ? COPYING_HANDLERS : 0;
      const idle = (share: number | null, of: keyof typeof load) =>
        share && Math.max(LEAST_IDLE, (share * (1 - load[of])) / (1 - broker.load[of]));
      const moreRequests = sumBy(flows, (f) => f.batches) - sumBy(broker.flows, (f) => f.batches);
      const led = partitions.filter((partition) => leaderWithout(partition, lost) === nodeId);
      const diskShare =
        0.006 * Math.min(1, daysLeft) * wander(at / HOUR_MS, nodeId) -
        (DISK_GROWTH[nodeId] ?? 0) * daysLeft;
      const { diskUsedBytes, diskTotalBytes } = usual;
      Object.assign(signals, {
        bytesInPerSec: bytesIn,
        bytesOutPerSec: bytesIn,
        messagesInPerSec: sumBy(flows, ({ messages }) => messages),
        requestsPerSec: (usual.requestsPerSec ?? 0) + moreRequests,
        produceRequestsPerSec: (usual.produceRequestsPerSec ?? 0) + moreRequests,
        replicationBytesInPerSec: clusterBytesIn - bytesIn + copying,
        replicationBytesOutPerSec: bytesIn * (live.length - 1) + copying,
        handlerIdle: idle(signals.handlerIdle, 'handlers'),
        networkIdle: idle(signals.networkIdle, 'network'),
        busiestListenerIdle: idle(signals.busiestListenerIdle, 'network'),
        cpuShare: 1 - (idle(1 - (signals.cpuShare ?? 0), 'cpu') ?? 0),
        diskUsedBytes:
          diskUsedBytes && Math.max(0, diskUsedBytes + (diskTotalBytes ?? 0) * diskShare),
        uptimeSeconds: (at - startOf(nodeId, at, story)) / SECOND_MS,
        leaderCount: led.length,
        underReplicatedPartitions: lost.length > 0 ? led.length : 0,
      });
      signals.cpuCores = ((usual.cpuCores ?? 0) * (signals.cpuShare ?? 0)) / (usual.cpuShare ?? 1);
      const topics = flows.map(({ flow, bytesIn, messages, batches }) => ({
        topic: flow.topic,
        bytesInPerSec: bytesIn,
        bytesOutPerSec: bytesIn,
        messagesInPerSec: messages,
        batchesPerSec: batches,
      }));
      const clients = [
        ...flows.flatMap(({ clients }) => clients),
        ...node.clients.filter(({ quotaType }) => quotaType === 'request'),
      ];
      return { ...node, seconds, signals, topics, clients };
    });
  };
}
