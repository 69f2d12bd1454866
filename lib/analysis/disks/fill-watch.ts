import { once, sumBy } from 'es-toolkit';
import {
  partitionName,
  type LogDirs,
  type PerBroker,
  type Volume,
} from '@/lib/model/admin-snapshot';
import type { ClusterState } from '@/lib/model/observation';
import { valueOrNull } from '@/lib/model/outcome';
import { SECOND_MS } from '@/lib/model/time-range';
import { groupBy } from '../group-by';
import { roomUnderRetention, secondsToFull } from './time-to-full';
import { createVolumeHistory, STEPS, type Trend } from './volume-history';

/** `long` spans the whole trend time. `short` spans three rounds, and is trusted only that far ahead. */
export const LOOKS = ['long', 'short'] as const;
export type Look = (typeof LOOKS)[number];

interface Replica {
  topic: string;
  sizeBytes: number;
  /** Set while it is outside the ISR: the size of the largest copy, up to which it grows. */
  catchingUpTo?: number;
}
/** By the partition's name. */
type Contents = Map<string, Replica>;

export interface Filling {
  look: Look;
  secondsLeft: number;
  horizonSeconds: number;
  /** Net, over `overSeconds`. */
  bytesPerSec: number;
  overSeconds: number;
  /** Those that grew, fastest first. */
  topics: { topic: string; bytesPerSec: number }[];
  /** The part of `bytesPerSec` that no replica accounts for. */
  otherBytesPerSec: number;
}

export interface Round {
  at: number;
  logDirs: PerBroker<LogDirs>[];
  cluster: ClusterState;
}

function contentsOf(brokerId: number, volume: Volume, { logDirs, cluster }: Round): Contents {
  const behind = new Set(
    cluster.partitions
      .filter(({ replicas, isr }) => replicas.includes(brokerId) && !isr.includes(brokerId))
      .map(partitionName),
  );
  const onVolume = volume.partitions && new Set(volume.partitions);
  const replicasOf = ({ outcome }: PerBroker<LogDirs>) => [
    ...(valueOrNull(outcome)?.replicas ?? []),
  ];
  const contents: Contents = new Map();
  for (const replica of logDirs.filter((each) => each.brokerId === brokerId).flatMap(replicasOf)) {
    const name = partitionName(replica);
    if (!onVolume || onVolume.has(name))
      contents.set(name, { topic: replica.topic, sizeBytes: replica.sizeBytes });
  }
  for (const copy of behind.size > 0 ? logDirs.flatMap(replicasOf) : []) {
    const own = behind.has(partitionName(copy)) && contents.get(partitionName(copy));
    if (own) own.catchingUpTo = Math.max(own.catchingUpTo ?? 0, copy.sizeBytes);
  }
  return contents;
}

function growthsOf(earlier: Contents, now: Contents, seconds: number, cluster: ClusterState) {
  return [...now].map(([name, { topic, sizeBytes: size, catchingUpTo }]) => {
    const past = earlier.get(name);
    const before = past?.sizeBytes ?? 0;
    const bytesPerSec = (size - before) / seconds;
    // What was copied from another broker says nothing of how fast the partition grows.
    const wasCopied = !past || past.catchingUpTo !== undefined || catchingUpTo !== undefined;
    const roomBytes = wasCopied
      ? (catchingUpTo ?? size) - size
      : roomUnderRetention(cluster.topicConfigs.get(topic), { before, size, seconds });
    return { topic, bytesPerSec, roomBytes };
  });
}

interface Limits {
  trendSeconds: number;
  horizonSeconds: number;
}

/** Follows one volume from round to round. */
export function createFillWatch(brokerId: number, limits: Limits) {
  const histories = {
    long: createVolumeHistory<Contents>((limits.trendSeconds * SECOND_MS) / STEPS),
    short: createVolumeHistory<Contents>(1),
  };
  const horizons = {
    long: limits.horizonSeconds,
    short: Math.min(limits.trendSeconds, limits.horizonSeconds),
  };

  /** `slack` is set where it is already known to be filling: a pause then does not end that. */
  return (volume: Volume, round: Round, slack: number | null) => {
    const { at, cluster } = round;
    const freeBytes = volume.usableBytes;
    const point = { at, usedBytes: volume.totalBytes - freeBytes };
    const contents = once(() => contentsOf(brokerId, volume, round));

    function project(look: Look, { since, bytesPerSec, steady }: Trend<Contents>): Filling | null {
      const horizon = horizons[look] * (1 + (slack ?? 0));
      if (!since || (!steady && slack === null) || bytesPerSec * horizon < freeBytes) return null;
      const overSeconds = (at - since.at) / SECOND_MS;
      const growths = growthsOf(since.contents, contents(), overSeconds, cluster);
      const secondsLeft = secondsToFull(
        { freeBytes, bytesPerSec },
        growths.filter((each) => each.bytesPerSec > 0),
        horizon,
      );
      if (secondsLeft === null) return null;
      const topics = [...groupBy(growths, ({ topic }) => topic)]
        .map(([topic, own]) => ({ topic, bytesPerSec: sumBy(own, (each) => each.bytesPerSec) }))
        .filter((each) => each.bytesPerSec > 0)
        .sort((a, b) => b.bytesPerSec - a.bytesPerSec);
      return {
        look,
        secondsLeft,
        horizonSeconds: horizons[look],
        bytesPerSec,
        overSeconds,
        topics,
        otherBytesPerSec: Math.max(0, bytesPerSec - sumBy(topics, (each) => each.bytesPerSec)),
      };
    }

    const trends = LOOKS.flatMap((look) => {
      const trend = histories[look](
        point,
        slack === null ? freeBytes / horizons[look] : -Infinity,
        contents,
      );
      return trend ? { look, trend } : [];
    });
    const [filling = null] = trends
      .flatMap(({ look, trend }) => project(look, trend) ?? [])
      .sort((a, b) => a.secondsLeft - b.secondsLeft);
    return { filling, looked: trends.map(({ look }) => look) };
  };
}
