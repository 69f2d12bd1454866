import { maxBy, minBy } from 'es-toolkit';
import { formatByteRate } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import type { Strain } from '../failover/failover';
import type { MovingResource } from '../failover/load-shift';
import type { Lineup, MeasuredRoom, Room, Traffic } from './room';

/** Below these, a broker's use of threads and CPU is mostly that of being up, and overstates what a byte costs. */
const TELLING_SHARE = 0.1;
const TELLING_BYTES_PER_SEC = 2 ** 20;
/** How far beyond the measured peak a "yes" may reach. */
const FARTHEST_FACTOR = 10;
/** Stands in for an unknown link, and only where nothing else can tell. */
const USUAL_LINK_BYTES_PER_SEC = 10e9 / 8;

export interface FitCheck {
  fits: boolean | null;
  /** The broker whose loss is worst. */
  lost: number | null;
  /** What comes nearest to its limit, or passes it. `before` is without the added traffic. */
  strain: Strain | null;
  /** Why it cannot tell, or does not fit though no limit is passed. */
  reason: Words | null;
}

export interface Fit {
  atPeak: FitCheck;
  brokerDown: FitCheck;
}

export const totalOf = ({ bytesIn, bytesOut }: Traffic) => bytesIn + bytesOut;
const isLink = (resource: MovingResource) => resource === 'bytes-in' || resource === 'bytes-out';
const totalUse = ({ whole }: MeasuredRoom, resource: MovingResource) =>
  whole.busiest.find((each) => each.resource === resource)?.total ?? 0;

/** What each of so many brokers takes on. Threads and CPU cost as much a byte as they do today. */
function addedUse(room: MeasuredRoom, added: Traffic, resource: MovingResource, brokers: number) {
  const copies = Math.min(room.copies, brokers);
  if (resource === 'bytes-in') return (added.bytesIn * copies) / brokers;
  if (resource === 'bytes-out') return (added.bytesOut + added.bytesIn * (copies - 1)) / brokers;
  const today = totalOf(room.peak);
  return today > 0 ? (totalUse(room, resource) * totalOf(added)) / today / brokers : 0;
}

const isTelling = (room: MeasuredRoom, { resource, before, limit }: Strain) =>
  isLink(resource) ||
  before > limit ||
  (totalOf(room.peak) >= TELLING_BYTES_PER_SEC &&
    totalUse(room, resource) >= TELLING_SHARE * room.whole.brokers);

const shareOfLimit = ({ after, limit }: Strain) => after / limit;

/** The part of the added traffic that fits under this limit; negative where it is passed without any. */
export const partThatFits = ({ before, after, limit }: Strain): number =>
  (limit - before) / Math.max(after - before, Number.MIN_VALUE);

function check(room: MeasuredRoom, added: Traffic, lineup: Lineup): FitCheck {
  const { lost, brokers, busiest, lacksHandlers } = lineup;
  const answer = (fits: boolean | null, strain: Strain | null, reason: Words | null = null) => ({
    fits,
    lost,
    strain,
    reason,
  });
  if (brokers === 0) return answer(false, null, 'the cluster has no second broker');
  const strains = busiest.flatMap(({ resource, broker, use: before }) => {
    const [after, limit] = [
      before + addedUse(room, added, resource, brokers),
      room.limits[resource],
    ];
    return limit ? { broker, resource, before, after, ...limit } : [];
  });
  const passed = strains.filter(({ after, limit }) => after > limit);
  const proof = minBy(
    passed.filter((strain) => isTelling(room, strain)),
    partThatFits,
  );
  if (proof) return answer(false, proof);

  if (passed.length > 0 || totalOf(added) > FARTHEST_FACTOR * totalOf(room.peak)) {
    const onLink = Math.max(
      addedUse(room, added, 'bytes-in', brokers),
      addedUse(room, added, 'bytes-out', brokers),
    );
    if (!room.limits['bytes-in'] && onLink > USUAL_LINK_BYTES_PER_SEC) {
      const reason = `each broker would move ${formatByteRate(onLink)} more, which is beyond a link of 10 Gbit/s (set linkSpeed if the links are faster)`;
      return answer(false, null, reason);
    }
    const reason = `the brokers were seen to carry only ${formatByteRate(totalOf(room.peak))}, which says too little about that much`;
    return answer(null, null, reason);
  }
  const nearest = maxBy(strains, shareOfLimit) ?? null;
  return lacksHandlers
    ? answer(null, nearest, 'handler use was not measured')
    : answer(true, nearest);
}

const WORST_FIRST = [false, null, true];

const worseFirst = (a: FitCheck, b: FitCheck) =>
  WORST_FIRST.indexOf(a.fits) - WORST_FIRST.indexOf(b.fits) ||
  (a.strain && b.strain ? partThatFits(a.strain) - partThatFits(b.strain) || 0 : 0);

const cannotTell = (reason: Words): FitCheck => ({ fits: null, lost: null, strain: null, reason });

/** Whether so much more traffic, spread evenly, keeps every broker within the capacity review's limits. */
export function fitOf(room: Room, added: Traffic): Fit {
  if ('unknown' in room)
    return { atPeak: cannotTell(room.unknown), brokerDown: cannotTell(room.unknown) };
  const atPeak = check(room, added, room.whole);
  const { losses } = room;
  if ('unknown' in losses)
    return { atPeak, brokerDown: atPeak.fits === false ? atPeak : cannotTell(losses.unknown) };
  const [worst = atPeak] = losses.map((lineup) => check(room, added, lineup)).sort(worseFirst);
  return { atPeak, brokerDown: worst };
}
