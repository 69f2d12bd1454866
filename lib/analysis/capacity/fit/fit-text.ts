import { compact } from 'es-toolkit';
import { QUOTA_KEYS, type Quota } from '@/lib/model/quota';
import { DAY_MS, SECOND_MS } from '@/lib/model/time-range';
import { formatByteRate, formatBytes, formatCount, formatDuration } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { joined, say } from '@/lib/text/words';
import { NEARLY_A_WEEK_MS, WEEK_MS } from '../calendar';
import type { Strain } from '../failover/failover';
import { formatUse, RESOURCE_SPECS } from '../resources';
import { fitOf, partThatFits, totalOf, type Fit, type FitCheck } from './fit';
import type { MeasuredRoom, Room, Traffic } from './room';

/** Where it cannot be told whether the cluster carries a limit, only one this large is remarked on. */
const NOTABLE_LIMIT = 10 * 2 ** 20;

export const describeTraffic = ({ bytesIn, bytesOut }: Traffic): string =>
  compact([
    (bytesIn > 0 || bytesOut === 0) && `${formatByteRate(bytesIn)} in`,
    bytesOut > 0 && `${formatByteRate(bytesOut)} out`,
  ]).join(' and ');

function describeStrain({ broker, resource, before, after, limit, ceiling }: Strain): Words {
  const use = say`the ${RESOURCE_SPECS[resource].noun} of ${named.broker(broker)}`;
  const show = (value: number) =>
    value > ceiling && ceiling === 1 ? 'more than it has' : formatUse(resource, value);
  return before > limit
    ? say`${use} comes to ${show(before)} with today’s load alone, past its limit of ${show(limit)}`
    : say`${use} would go from ${show(before)} to ${show(after)}, ${after > limit ? 'past' : 'within'} its limit of ${show(limit)}`;
}

/** As a clause. */
export function describeCheck({ lost, strain, reason }: FitCheck): Words {
  const found = reason ?? (strain ? describeStrain(strain) : 'no limit is known');
  return lost !== null && !reason ? say`with ${named.broker(lost)} down, ${found}` : found;
}

function describeMost({ fits, lost, strain }: FitCheck, added: Traffic): string | null {
  const part = fits === false && strain && lost !== null ? partThatFits(strain) : 0;
  if (part <= 0) return null;
  const most = { bytesIn: added.bytesIn * part, bytesOut: added.bytesOut * part };
  return `With a broker down, there is room for about ${describeTraffic(most)}.`;
}

function namePeak(room: Room): string {
  if ('unknown' in room) return 'the peak';
  const { measuredMs } = room;
  return measuredMs >= NEARLY_A_WEEK_MS && measuredMs <= WEEK_MS
    ? 'the week’s peak'
    : `the peak of the ${formatDuration(measuredMs)} measured`;
}

export function summariseFit(room: Room, { atPeak, brokerDown }: Fit, added: Traffic): Words {
  const peak = namePeak(room);
  const more = `A further ${describeTraffic(added)}`;
  if (atPeak.fits === false) {
    const most = describeMost(brokerDown, added);
    return say`No. ${more} does not fit at ${peak}, even with every broker up: ${describeCheck(atPeak)}.${most ? ` ${most}` : ''}`;
  }
  const why = describeCheck(brokerDown);
  if (brokerDown.fits)
    return say`Yes. ${more} fits at ${peak}, also with a broker down. At worst, ${why}.`;
  if (brokerDown.fits === false) {
    const verdict = atPeak.fits
      ? `fits at ${peak} only while every broker is up`
      : `does not fit at ${peak} with a broker down`;
    return joined(
      compact([say`No. ${more} ${verdict}: ${why}.`, describeMost(brokerDown, added)]),
      ' ',
    );
  }
  return atPeak.fits
    ? say`Cannot tell. ${more} fits at ${peak} while every broker is up. With one down, ${why}.`
    : say`Cannot tell whether a further ${describeTraffic(added)} fits: ${describeCheck(atPeak)}.`;
}

export const fitCaveats = (room: MeasuredRoom, added: Traffic): string[] =>
  compact([
    room.measuredMs < NEARLY_A_WEEK_MS &&
      'A daily or weekly job that did not run in the time measured may make the real peak higher.',
    `This supposes that the new traffic comes at the cluster’s peak, is spread evenly, is kept in ${formatCount(room.copies, 'copy', 'copies')}, and costs as much thread time and CPU a byte as today’s. Small requests cost more.`,
    !room.limits['bytes-in'] &&
      'The network link is not checked, as Kafka does not know its speed. Set linkSpeed for this cluster.',
    added.bytesIn > 0 &&
      `Disks are not checked, as that depends on retention. Each day of it takes up to ${formatBytes((added.bytesIn * room.copies * DAY_MS) / SECOND_MS)}, with the copies.`,
    room.hasLoneReplicas &&
      'Some partitions have no second replica in sync, and go offline with their broker whatever the load. The capacity review names them.',
  ]);

const REMARKED = {
  one: { subject: 'this limit', much: 'that much' },
  all: { subject: 'these limits', much: 'all the planned limits at once' },
};

/** Null where the cluster is known to carry this much more, or nothing speaks against it. */
export function remarkOnTraffic(
  room: MeasuredRoom,
  added: Traffic,
  of: keyof typeof REMARKED,
): Words | null {
  if (totalOf(added) <= 0) return null;
  const { subject, much } = REMARKED[of];
  const { atPeak, brokerDown } = fitOf(room, added);
  const { brokers } = room.whole;
  const figures = `Used in full on ${brokers > 1 ? `all ${brokers} brokers` : 'the broker'}, ${subject} would add ${describeTraffic(added)} to a cluster that peaks at ${describeTraffic(room.peak)}`;
  const failed = [atPeak, ...(brokers > 1 ? [brokerDown] : [])].find(({ fits }) => fits === false);
  if (failed) {
    const { strain } = failed;
    const margin = strain && strain.after <= strain.ceiling ? ' and keep its safety margin' : '';
    return say`The cluster cannot carry ${much}${failed === atPeak ? '' : ' with a broker down'}${margin}. ${figures}, and ${describeCheck(failed)}.`;
  }
  const isFarBeyond = totalOf(added) > Math.max(totalOf(room.peak), NOTABLE_LIMIT * brokers);
  return atPeak.fits === null && isFarBeyond
    ? `Nothing shows that the cluster can carry ${much}. ${figures}.`
    : null;
}

/** `used` is what the clients under the limit take of a broker already. */
export function remarkOnLimit(
  room: Room | undefined,
  { key, value }: Pick<Quota, 'key' | 'value'>,
  used: number,
): Words | null {
  if (!room || (key !== QUOTA_KEYS.produce && key !== QUOTA_KEYS.fetch)) return null;
  if ('unknown' in room) {
    return value - used > NOTABLE_LIMIT
      ? say`Cannot tell whether the cluster carries that much: ${room.unknown}.`
      : null;
  }
  const more = (value - used) * room.whole.brokers;
  const added =
    key === QUOTA_KEYS.produce ? { bytesIn: more, bytesOut: 0 } : { bytesIn: 0, bytesOut: more };
  return remarkOnTraffic(room, added, 'one');
}
