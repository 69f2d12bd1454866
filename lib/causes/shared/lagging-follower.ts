import type { BrokerView, Poll } from '../cause';

/** A follower that copies less than this share of what it did has stalled. */
const STALLED_SHARE = 0.1;

const shortOn = ({ recent }: BrokerView) => recent.at(-1)?.signals.underReplicatedPartitions;
const copiedBy = ({ recent }: BrokerView) =>
  recent.at(-1)?.signals.replicationBytesInPerSec ?? null;

const onlyOf = <T>(items: T[]): T | undefined => (items.length === 1 ? items[0] : undefined);

/**
 * The brokers' counts rise on the leaders, and do not name the follower. It is probably one that is
 * gone, the only one that has stopped copying, or the only one whose own followers are all in sync.
 */
export function createFollowerGuess(): (poll: Poll) => number | undefined {
  let copiedWhenCalm = new Map<number, number | null>();
  let lastCalm = copiedWhenCalm;
  let guess: number | undefined;

  return ({ brokers, nodes }) => {
    const absent = nodes.filter(({ absence }) => absence);
    if (absent.length > 0) {
      guess = undefined;
      return onlyOf(absent)?.nodeId;
    }
    const leaders = brokers.filter(shortOn);
    if (leaders.length === 0) {
      // A follower stalls a while before it leaves the ISR, so the last calm reading may show that already.
      copiedWhenCalm = lastCalm;
      lastCalm = new Map(brokers.map((broker) => [broker.id, copiedBy(broker)]));
      return (guess = undefined);
    }
    if (brokers.some(({ silent }) => silent)) return undefined;
    const stalled = brokers.filter((broker) => {
      const usual = Math.max(copiedWhenCalm.get(broker.id) ?? 0, lastCalm.get(broker.id) ?? 0);
      return (copiedBy(broker) ?? Infinity) < STALLED_SHARE * usual;
    });
    const unaffected = brokers.filter((broker) => !shortOn(broker));
    const stalledAlone = onlyOf(stalled);
    const isPlausible = stalledAlone && leaders.some((leader) => leader !== stalledAlone);
    const suspect = isPlausible ? stalledAlone : onlyOf(unaffected);
    return (guess = suspect?.id ?? unaffected.find(({ id }) => id === guess)?.id);
  };
}
