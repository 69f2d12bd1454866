import { groupBy } from '@/lib/analysis/group-by';
import { oncePer } from '@/lib/analysis/once-per';
import type {
  BrokerAddress,
  ClusterMetadata,
  PartitionState,
  SlowAdminSnapshot,
} from '@/lib/model/admin-snapshot';
import {
  failed,
  succeeded,
  valueOrNull,
  type FailureCode,
  type Outcome,
} from '@/lib/model/outcome';
import { addressText, type Address } from './connection/address';
import type { Link } from './connection/link';
import { outcomeOf } from './failure';
import { createGroupReader, type GroupReader } from './group-reader';
import { ANY_NAME, findHidden } from './hidden-by-acls';
import { createLogDetails } from './log-details/log-details';
import {
  describeBrokerConfig,
  describeReplicationThrottles,
  describeTopicConfigs,
} from './requests/describe-configs';
import { describeLogDirs } from './requests/describe-log-dirs';
import { listOffsets } from './requests/list-offsets';

const UNREACHABLE: FailureCode[] = ['dns', 'refused', 'timeout'];

const mapOutcome = <A, B>(outcome: Outcome<A>, pick: (value: A) => B): Outcome<B> =>
  outcome.ok ? succeeded(pick(outcome.value)) : outcome;

const indexOf = oncePer((partitions: PartitionState[]) => ({
  topics: new Set(partitions.map(({ topic }) => topic)),
  byLeader: groupBy(partitions, ({ leader }) => leader),
}));

/** The costly calls have connections of their own, so they never delay a poll. */
export function createSlowReader(
  open: (address: Address) => Link,
  hasReached: (address: Address) => boolean,
) {
  const links = new Map<string, Link>();
  const groupReaders = new Map<Link, GroupReader>();
  const readLogDetails = createLogDetails();

  function linkTo(address: Address): Link {
    const link = links.get(addressText(address)) ?? open(address);
    links.set(addressText(address), link);
    return link;
  }

  function readGroups(link: Link) {
    const reader = groupReaders.get(link) ?? createGroupReader(link);
    groupReaders.set(link, reader);
    return reader.read();
  }

  async function reach<T>(broker: BrokerAddress, call: Promise<T>) {
    const outcome = await outcomeOf(call);
    if (outcome.ok || hasReached(broker) || !UNREACHABLE.includes(outcome.failure.code)) {
      return outcome;
    }
    return failed(
      'advertised-listener',
      `Broker ${broker.id} advertises ${addressText(broker)}, which cannot be reached from here. ` +
        outcome.failure.message,
    );
  }

  async function readBroker(broker: BrokerAddress, { partitions }: ClusterMetadata) {
    const link = linkTo(broker);
    const led = indexOf(partitions).byLeader.get(broker.id) ?? [];
    const offsets = await reach(broker, listOffsets(link, led));
    const offsetsAtMs = performance.now();
    const config = await reach(broker, describeBrokerConfig(link, broker.id));
    return {
      brokerId: broker.id,
      link,
      offsets,
      offsetsAtMs,
      config,
      throttles: config.ok
        ? await reach(broker, describeReplicationThrottles(link, broker.id, config.value))
        : config,
      groups: await reach(broker, readGroups(link)),
      // Last, as it is the one that hangs on a failing disk.
      logDirs: await reach(broker, describeLogDirs(link)),
    };
  }

  return {
    /** `liveAddress` gives one that has lately answered, advertised or not. */
    async read(
      metadata: ClusterMetadata,
      liveAddress: () => Address | undefined,
    ): Promise<SlowAdminSnapshot> {
      const { topics } = indexOf(metadata.partitions);
      const brokers = await Promise.all(metadata.brokers.map((each) => readBroker(each, metadata)));
      const address = liveAddress();
      const link = address && linkTo(address);
      // With no topic in sight, this still finds out whether the ACL is there.
      const names = topics.size > 0 ? [...topics] : [ANY_NAME];
      const topicConfigs = link
        ? await outcomeOf(describeTopicConfigs(link, names))
        : failed('other', 'Kafka lists no broker to ask for topic settings.');

      const unreachable = (metadata.withoutListener ?? []).map((brokerId) => ({
        brokerId,
        outcome: failed(
          'advertised-listener',
          `Broker ${brokerId} lacks the listener that Brakelight connects to.`,
        ),
      }));
      const perBroker = <T>(pick: (broker: (typeof brokers)[number]) => Outcome<T>) => [
        ...brokers.map((broker) => ({ brokerId: broker.brokerId, outcome: pick(broker) })),
        ...unreachable,
      ];
      const logDirs = perBroker((broker) => broker.logDirs);
      const hidden = link && (await findHidden(link, topics, logDirs));
      const deniedGroups = brokers.reduce(
        (sum, { groups }) => sum + (valueOrNull(groups)?.withheld ?? 0),
        0,
      );
      const offsetTimes = brokers
        .flatMap(({ offsets, offsetsAtMs }) => (offsets.ok ? [offsetsAtMs] : []))
        .sort((a, b) => a - b);
      const logDetails = await readLogDetails({
        brokers,
        partitions: metadata.partitions,
        groups: brokers.flatMap(({ groups }) => valueOrNull(groups)?.groups ?? []),
        tieredTopics: new Set(
          valueOrNull(topicConfigs)?.configs.flatMap(({ topic, settings }) =>
            settings['remote.storage.enable'] === 'true' ? topic : [],
          ),
        ),
      });
      return {
        monotonicMs: offsetTimes[(offsetTimes.length - 1) >> 1] ?? performance.now(),
        brokerConfigs: perBroker(({ config }) => config),
        replicationThrottles: perBroker(({ throttles }) => throttles).filter(
          ({ outcome }) => valueOrNull(outcome)?.length,
        ),
        topicConfigs: mapOutcome(topicConfigs, ({ configs }) => configs),
        offsets: perBroker(({ offsets }) => offsets),
        logDirs,
        logDetails,
        groups: perBroker((broker) => mapOutcome(broker.groups, ({ groups }) => groups)),
        withheld: hidden && {
          topics: hidden.topics,
          topicConfigs: valueOrNull(topicConfigs)?.withheld ?? 0,
          groups: hidden.mayHideGroups ? null : deniedGroups,
        },
      };
    },

    /** For the polls between rounds. It does not wait. */
    followGroups(): void {
      for (const reader of groupReaders.values()) reader.follow();
    },

    /** Also ends any wait for a broker that Kafka has since given up on. */
    keepOnly(addresses: Address[]): void {
      const wanted = new Set(addresses.map(addressText));
      for (const [address, link] of links) {
        if (wanted.has(address)) continue;
        link.close();
        links.delete(address);
        groupReaders.delete(link);
      }
    },
  };
}
