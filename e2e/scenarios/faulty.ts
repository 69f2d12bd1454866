import type { StartFault, Strength } from '@/e2e/lab/faults/fault';
import * as outage from '@/e2e/lab/faults/outage';
import * as overload from '@/e2e/lab/faults/overload';
import * as replication from '@/e2e/lab/faults/replication';
import * as throttling from '@/e2e/lab/faults/throttling';
import type { FindingKind } from '@/lib/model/finding';
import type { Verdict } from '@/lib/model/triage';
import type { Scenario } from './scenario';

type AtStrength = (strength: Strength, broker: number) => Scenario;

export const dialectFor = (strength: Strength): Scenario['dialect'] =>
  strength === 'strong' ? 'confluent' : 'brakelight';

function brokerFault(
  name: string,
  fault: StartFault,
  [verdict, kind]: [Verdict, FindingKind],
  more: Partial<Scenario> = {},
): AtStrength {
  return (strength, broker) => ({
    name: `${name}-${strength}`,
    dialect: dialectFor(strength),
    strength,
    expected: { verdict, cause: { kind, broker } },
    start: (lab) => fault(lab, { strength, broker }),
    holdSeconds: 22,
    ...more,
  });
}

function quotaFault(name: string, fault: StartFault, clientId: string): AtStrength {
  const withClient: StartFault = (lab, options) => fault(lab, { ...options, clientId });
  return (strength, broker) =>
    brokerFault(name, withClient, ['throttled', 'client-throttled'], {
      expected: { verdict: 'throttled', cause: { kind: 'client-throttled', broker, clientId } },
      cold: true,
      holdSeconds: 18,
    })(strength, broker);
}

export const produceQuota = quotaFault('produce-quota', throttling.throttleProducer, 'checkout');
export const fetchQuota = quotaFault(
  'fetch-quota',
  throttling.throttleConsumer,
  'warehouse-export',
);
export const requestQuota = quotaFault(
  'request-quota',
  throttling.throttleRequests,
  'sensor-gateway',
);

export const handlers = brokerFault('handlers', overload.saturateHandlers, [
  'slow',
  'handler-saturated',
]);
export const networkThreads = brokerFault('network-threads', overload.saturateNetworkThreads, [
  'slow',
  'network-threads-saturated',
]);
export const storage = brokerFault('storage', overload.slowStorage, ['slow', 'slow-storage']);
export const gc = brokerFault('gc', overload.pressGc, ['slow', 'gc-pressure']);
export const fullLink = brokerFault('full-link', overload.fillLink, ['slow', 'link-saturated'], {
  linkBytesPerSec: overload.LINK_BYTES_PER_SEC,
});
export const errors = brokerFault(
  'request-errors',
  overload.failRequests,
  ['slow', 'request-errors'],
  {
    holdSeconds: 18,
  },
);

export const slowFollower = brokerFault('slow-follower', replication.slowFollower, [
  'slow',
  'slow-replication',
]);
export const stalledFollower = brokerFault(
  'stalled-follower',
  replication.stallFollowerInIsr,
  ['slow', 'slow-replication'],
  { holdSeconds: 28 },
);
export const flapping = brokerFault(
  'flapping',
  replication.flapFollower,
  ['slow', 'isr-flapping'],
  {
    holdSeconds: 36,
  },
);
export const stableShrink = brokerFault(
  'stable-shrink',
  replication.shrinkIsr,
  ['healthy', 'under-replicated'],
  {
    holdSeconds: 28,
  },
);
export const underMinIsr = brokerFault('under-min-isr', replication.fallUnderMinIsr, [
  'slow',
  'under-min-isr',
]);

export const brokerLost = brokerFault(
  'broker-lost',
  outage.loseBroker,
  ['healthy', 'broker-down'],
  {
    holdSeconds: 34,
  },
);
export const offline = brokerFault(
  'offline-partition',
  outage.takePartitionOffline,
  ['slow', 'broker-down'],
  {
    holdSeconds: 24,
  },
);

/** Saturates the broker, while the next one throttles a producer. */
export const both: AtStrength = (strength, broker) => ({
  ...handlers(strength, broker),
  name: `throttled-and-saturated-${strength}`,
  expected: {
    verdict: 'both',
    cause: { kind: 'handler-saturated', broker },
    alongside: { kind: 'client-throttled', clientId: 'checkout' },
  },
  async start(lab) {
    const quota = await throttling.throttleProducer(lab, { strength, broker: (broker % 3) + 1 });
    const load = await overload.saturateHandlers(lab, { strength, broker });
    return {
      showing: async () => (await Promise.all([quota.showing(), load.showing()])).every(Boolean),
      stop: () => load.stop().then(quota.stop),
    };
  },
});
