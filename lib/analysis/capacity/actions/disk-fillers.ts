import { maxBy, sumBy } from 'es-toolkit';
import type { Evidence } from '@/lib/model/finding';
import type { Values } from '@/lib/model/history';
import { ownerOf, type Team } from '@/lib/model/teams';
import { formatBytes, formatCount, formatDuration } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { capital, list, say } from '@/lib/text/words';
import { groupBy } from '../../group-by';
import { sumOfMeasured } from '../../statistics';
import type { PartitionInflow } from '../forecast/retention';
import type { DiskFillers, DiskShare, FoundAction } from '../review';

const MOST_LISTED = 10;
const MOST_NAMED = 3;
/** Past this share of the writes, the replicas without a size may well be the largest. */
const MOST_UNSIZED = 0.1;

export interface VolumeFacts {
  broker: number;
  /** Null where it is not known which of a broker's replicas are on the volume. */
  replicas: PartitionInflow[] | null;
  /** Null where it cannot be held against the sizes, as the demo's is simulated. */
  usedBytes: number | null;
  /** Of each partition's leader. A follower in sync holds about as much. */
  sizes: Map<string, Values>;
  /** A topic that did not exist then is absent. */
  earlier: { sizes: Map<string, Values>; agoMs: number } | null;
  teams: readonly Team[];
}

const added = (shares: DiskShare[]): DiskShare => ({
  bytes: sumOfMeasured(shares.map(({ bytes }) => bytes)),
  growthBytes: sumOfMeasured(shares.map(({ growthBytes }) => growthBytes)),
  writtenBytesPerDay: sumOfMeasured(shares.map(({ writtenBytesPerDay }) => writtenBytesPerDay)),
});

const largestFirst = (a: DiskShare, b: DiskShare) =>
  (b.bytes ?? 0) - (a.bytes ?? 0) || (b.writtenBytesPerDay ?? 0) - (a.writtenBytesPerDay ?? 0);

function sharesOf(replicas: PartitionInflow[], { sizes, earlier }: VolumeFacts) {
  const sizeOf = ({ topic, partition }: PartitionInflow) => sizes.get(topic)?.[partition] ?? null;
  const written = (some: PartitionInflow[]) => sumBy(some, ({ bytesPerDay }) => bytesPerDay);
  const unsized = replicas.filter((replica) => sizeOf(replica) === null);
  const isSized =
    unsized.length <= replicas.length / 2 && written(unsized) <= MOST_UNSIZED * written(replicas);
  const isMetered = written(replicas) > 0;
  const shares = replicas.map((replica) => {
    const bytes = isSized ? sizeOf(replica) : null;
    const before = earlier?.sizes.get(replica.topic)?.[replica.partition];
    return {
      topic: replica.topic,
      bytes,
      growthBytes: !earlier || bytes === null || before === null ? null : bytes - (before ?? 0),
      writtenBytesPerDay: isMetered ? replica.bytesPerDay : null,
    };
  });
  return { shares: isSized || isMetered ? shares : [], unsized: isSized ? unsized.length : 0 };
}

function describeShare(
  { bytes, growthBytes, writtenBytesPerDay }: DiskShare,
  overMs: number | null,
) {
  if (bytes === null) {
    return writtenBytesPerDay === null
      ? 'size not known'
      : `size not known; takes in about ${formatBytes(writtenBytesPerDay)} a day`;
  }
  if (growthBytes === null || overMs === null) return `${formatBytes(bytes)}; growth not known`;
  const change = `${growthBytes < 0 ? '−' : '+'}${formatBytes(Math.abs(growthBytes))}`;
  return `${formatBytes(bytes)}; ${growthBytes === 0 ? 'no change' : change} in ${formatDuration(overMs)}`;
}

/** Names each team once. */
const withTeams = (topics: DiskFillers['topics']): Words =>
  list(
    [...groupBy(topics, ({ team }) => team)].map(([team, own]) => {
      const names = own.map(({ topic }) => topic);
      return say`${named.topics(names)}${team === null ? '' : ` (team ${team})`}`;
    }),
  );

/** Adds the topics and teams that fill its volume to a disk's action, by size and by growth. */
export function withDiskFillers(action: FoundAction, facts: VolumeFacts): FoundAction {
  const { shares, unsized } = sharesOf(facts.replicas ?? [], facts);
  const all = [...groupBy(shares, ({ topic }) => topic)]
    .map(([topic, own]) => ({ topic, team: ownerOf.topic(facts.teams, topic), ...added(own) }))
    .filter(({ bytes, writtenBytesPerDay }) => bytes ?? writtenBytesPerDay)
    .sort(largestFirst);
  if (all.length === 0) {
    const observed =
      shares.length > 0
        ? 'None holds anything there'
        : facts.replicas?.length
          ? 'Cannot tell: neither their sizes nor their traffic are known for this week'
          : 'Cannot tell: no replica is known to be on this volume';
    return { ...action, evidence: [...action.evidence, { label: 'Topics on it', observed }] };
  }
  const growthMs = facts.earlier?.agoMs ?? null;
  const fastest = maxBy(
    all.filter(({ growthBytes }) => (growthBytes ?? 0) > 0),
    ({ growthBytes }) => growthBytes ?? 0,
  );
  const first = (count: number) => all.filter((one, index) => index < count || one === fastest);
  const teams = [...groupBy(all, ({ team }) => team)]
    .map(([team, own]) => ({ team, ...added(own) }))
    .sort(largestFirst);
  const { bytes: kafkaBytes } = added(all);

  const leading = all.slice(0, 2);
  const names = withTeams(leading);
  const { usedBytes } = facts;
  const isCompared = kafkaBytes !== null && usedBytes !== null;
  const isMinor = isCompared && unsized === 0 && kafkaBytes < usedBytes / 2;
  const grew =
    fastest && (leading.includes(fastest) ? named.topic(fastest.topic) : withTeams([fastest]));
  const where = say`that volume of ${named.broker(facts.broker)}`;
  const sentence =
    kafkaBytes === null
      ? say`On ${where}, the most is written to ${names}.`
      : say`On ${where}, the largest ${leading.length > 1 ? 'are' : 'is'} ${names}${grew ? say`; ${grew} grew most` : ''}.${isMinor ? ' But Kafka’s logs are under half of what is stored there.' : ''}`;
  const evidence: (Evidence | false)[] = [
    isCompared && {
      label: 'Held by its replicas',
      observed: `About ${formatBytes(kafkaBytes)} of the ${formatBytes(usedBytes)} in use`,
    },
    unsized > 0 && {
      label: 'Not counted',
      observed: `${formatCount(unsized, 'replica')} of unknown size`,
    },
    ...first(MOST_NAMED).map((one) => ({
      label: capital(named.topic(one.topic)),
      observed: describeShare(one, growthMs),
    })),
    ...(facts.teams.length > 0 ? teams.slice(0, MOST_NAMED) : []).map((one) => ({
      label: one.team === null ? 'Topics of no team' : `Team ${one.team}`,
      observed: describeShare(one, growthMs),
    })),
  ];
  return {
    ...action,
    summary: say`${action.summary} ${sentence}`,
    evidence: [...action.evidence, ...evidence.filter((each) => each !== false)],
    filledBy: { topics: first(MOST_LISTED), teams, growthMs },
  };
}
