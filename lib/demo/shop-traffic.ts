import { sumBy } from 'es-toolkit';
import { partitionName } from '@/lib/model/admin-snapshot';
import { batchGainOf, bytesPerSecOf, FLOWS, loadOf, startOf } from './past/story';
import type { Flow, Story } from './past/story';
import { commitName, itemsOf, type NodeStep, type Pace, type RoundStep, type Step } from './steps';

const NANOS_PER_SEC = 1e9;
const FOLLOWERS = 2;
/** A client that sends so many times its everyday traffic is busy with a fault. */
const AT_FAULT = 20;

const paceOf = ({ paces }: NodeStep, metric: Pace['metric'], topic?: string) =>
  paces.find((pace) => pace.metric === metric && pace.tags.topic === topic)?.value ?? 0;

/**
 * The lab's shop is tiny and even. This raises its four flows to the level of the simulated past,
 * with the load that they bring, and leaves the faults as they were recorded.
 */
export function createShopTraffic(story: Story, calm: Step): (step: Step) => Step {
  const recordedRate = ({ topic }: Flow) => sumBy(calm.nodes, (n) => paceOf(n, 'bytesIn', topic));
  const lags = new Map<string, { recorded: number; raised: number }>();

  return ({ poll, nodes, round }) => {
    const at = poll.scheduledAt;
    const flows = FLOWS.map((flow) => ({
      flow,
      gain: bytesPerSecOf(flow, at, story) / recordedRate(flow),
    }));
    function gainOf(topic: string, metric?: Pace['metric']) {
      const own = flows.find(({ flow }) => flow.topic === topic);
      if (!own) return 1;
      return metric === 'produceBatches' ? batchGainOf(own.flow, own.gain) : own.gain;
    }
    const added = (node: NodeStep, metric: Pace['metric']) =>
      sumBy(FLOWS, ({ topic }) => (gainOf(topic, metric) - 1) * paceOf(node, metric, topic));
    const addedToCluster = sumBy(nodes, (node) => added(node, 'bytesIn'));

    function raiseNode(node: NodeStep): NodeStep {
      const load = loadOf(
        flows.map(({ flow, gain }) => ({
          flow,
          bytesIn: gain * paceOf(node, 'bytesIn', flow.topic),
        })),
      );
      const produceRequests = node.paces.find(
        ({ metric, tags }) => metric === 'requestTimeCount' && tags.request === 'Produce',
      )?.value;
      const requestGain = produceRequests ? 1 + added(node, 'produceBatches') / produceRequests : 1;

      function raise({ metric, tags: { topic, clientId, request } }: Pace, value: number): number {
        if (topic) return value * gainOf(topic, metric);
        switch (metric) {
          case 'bytesIn':
          case 'bytesOut':
          case 'messagesIn':
          case 'produceBatches':
            return value + added(node, metric);
          case 'replicationBytesIn':
            return value + addedToCluster - added(node, 'bytesIn');
          case 'replicationBytesOut':
            return value + FOLLOWERS * added(node, 'bytesIn');
          case 'produceByteRate':
          case 'fetchByteRate': {
            const own = flows.find(({ flow }) =>
              [flow.producer, flow.consumer].includes(clientId ?? ''),
            );
            return own && value < AT_FAULT * recordedRate(own.flow) ? value * own.gain : value;
          }
          case 'requests':
          case 'requestErrors':
          case 'requestTimeCount':
          case 'requestTimeMean':
            return request === 'Produce' ? value * requestGain : value;
          case 'handlerIdleNanos':
          case 'brokerHandlerIdleNanos':
            return value * (1 - load.handlers);
          case 'networkWaitNanos':
          case 'networkIdle':
            return value * (1 - load.network);
          case 'cpuNanos':
            return (
              value + load.cpu * Math.max(0, paceOf(node, 'processors') * NANOS_PER_SEC - value)
            );
          case 'startTimeMillis':
            return startOf(node.scrape.nodeId, at, story);
          default:
            return value;
        }
      }
      const paces = node.paces.map((pace) =>
        pace.value === null ? pace : { ...pace, value: raise(pace, pace.value) },
      );
      return { ...node, paces };
    }

    function raiseRound(step: RoundStep): RoundStep {
      const [written, lag] = [new Map(step.written), new Map<string, number>()];
      for (const each of itemsOf(step.snapshot.offsets)) {
        const name = partitionName(each);
        written.set(name, (written.get(name) ?? 0) * gainOf(each.topic));
      }
      for (const { groupId, committed } of itemsOf(step.snapshot.groups)) {
        for (const each of committed) {
          // Only what a backlog gains is raised: it does not shrink because the shop gets quiet.
          const name = commitName(groupId, each);
          const [recorded, before] = [
            step.lag.get(name) ?? 0,
            lags.get(name) ?? { recorded: 0, raised: 0 },
          ];
          const raised =
            recorded < before.recorded
              ? (before.raised * recorded) / before.recorded
              : before.raised + (recorded - before.recorded) * gainOf(each.topic);
          lags.set(name, { recorded, raised });
          lag.set(name, raised);
        }
      }
      return { ...step, written, lag };
    }
    return { poll, nodes: nodes.map(raiseNode), round: round && raiseRound(round) };
  };
}
