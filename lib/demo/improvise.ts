import { mean, meanBy } from 'es-toolkit';
import { partitionName } from '@/lib/model/admin-snapshot';
import { SECOND_MS } from '@/lib/model/time-range';
import type { Noise } from './noise';
import { commitName, itemsOf, type NodeStep, type Pace, type RoundStep, type Step } from './steps';

/** A total rises at the mean pace of so many steps, drawn by chance. */
const BLENDED = 3;
/** How much of the way to a calm reading a percentile goes in each step, as its histogram forgets. */
const FORGETTING = 0.05;
/** A group that keeps up is at most this far behind. */
const COMMIT_DELAY_SECONDS = 0.4;
/** One that loses less than this share of what is written only commits at uneven moments. */
const FALLS_BEHIND = 0.05;

const isPercentile = ({ metric, tags }: Pace) =>
  (metric === 'requestTimeP50' || metric === 'requestTimeP99') && tags.phase !== 'Throttle';

const valuesOf = (steps: Step[], nodeId: number) =>
  steps
    .flatMap(({ nodes }) => nodes.filter(({ scrape }) => scrape.nodeId === nodeId))
    .map(({ paces }) => new Map(paces.map(({ key, value }) => [key, value])));

export interface Stretch {
  /** Steps in which nothing changes, with a round of offsets among them. */
  steps: Step[];
  /** The recorded step that the made-up ones follow, or lead up to. It has a round. */
  joint: Step;
}

interface Surroundings {
  /** Steps without any fault. */
  calm: Step[];
  /** All the recording's rounds, with the time of each. */
  rounds: { at: number; round: RoundStep }[];
  intervalMs: number;
  noise: Noise;
}

/** Makes up steps like those of a stretch. Chance picks them, so that nothing repeats. */
export function createImproviser(
  { steps, joint }: Stretch,
  { calm, rounds, intervalMs, noise }: Surroundings,
): (at: number, roundSeconds: number | null) => Step {
  const nodes = joint.nodes.map((node) => {
    const { nodeId } = node.scrape;
    const percentiles = new Map(node.paces.filter(isPercentile).map((p) => [p.key, p.value ?? 0]));
    return { node, percentiles, own: valuesOf(steps, nodeId), usual: valuesOf(calm, nodeId) };
  });

  function nodeStep({ node, percentiles, own, usual }: (typeof nodes)[number]): NodeStep {
    const drawn = Array.from({ length: BLENDED }, () => noise.pick(own));
    const [calmValues, spread] = [noise.pick(usual), noise.factor(0.4)];
    function valueOf({ key, isTotal, value }: Pace) {
      if (isTotal) return value === null ? null : meanBy(drawn, (values) => values.get(key) ?? 0);
      const percentile = percentiles.get(key);
      if (percentile === undefined) return drawn[0]?.get(key) ?? null;
      const next = percentile + FORGETTING * ((calmValues.get(key) ?? 0) * spread - percentile);
      percentiles.set(key, Math.max(0, next));
      return Math.max(0, next);
    }
    const paces = node.paces.map((pace) => ({ ...pace, value: valueOf(pace) }));
    return { scrape: node.scrape, seconds: intervalMs / SECOND_MS, paces };
  }

  function lagGrowthPerSec(name: string) {
    const [first, last] = [rounds[0], rounds.at(-1)];
    if (!first || !last) return 0;
    const grown = (last.round.lag.get(name) ?? 0) - (first.round.lag.get(name) ?? 0);
    return (grown / (last.at - first.at)) * SECOND_MS;
  }

  function roundStep(like: RoundStep, at: number, seconds: number): RoundStep {
    const drawn = Array.from({ length: BLENDED }, () =>
      noise.pick(steps.flatMap(({ round }) => round ?? [])),
    );
    const written = new Map(
      [...like.written.keys()].map((name) => [
        name,
        mean(drawn.map((round) => round.written.get(name) ?? 0)),
      ]),
    );
    const lag = new Map<string, number>();
    for (const { groupId, committed } of itemsOf(like.snapshot.groups)) {
      for (const each of committed) {
        const name = commitName(groupId, each);
        const [perSec, growth] = [written.get(partitionName(each)) ?? 0, lagGrowthPerSec(name)];
        const grown = (growth * (at - joint.poll.scheduledAt)) / SECOND_MS;
        const backlog = growth > FALLS_BEHIND * perSec ? (like.lag.get(name) ?? 0) + grown : 0;
        lag.set(name, Math.max(0, backlog) + perSec * noise.between(0, COMMIT_DELAY_SECONDS));
      }
    }
    return { snapshot: like.snapshot, seconds, written, lag };
  }

  return (at, roundSeconds) => ({
    poll: { ...joint.poll, scheduledAt: at },
    nodes: nodes.map(nodeStep),
    round: joint.round && roundSeconds ? roundStep(joint.round, at, roundSeconds) : null,
  });
}
