import { addressText } from '@/lib/kafka/connection/address';
import type { BrokerAddress, SlowAdminSnapshot } from '@/lib/model/admin-snapshot';
import type { KafkaConnection } from '@/lib/model/cluster-settings';
import type { FailureCode } from '@/lib/model/outcome';
import type { SetupFix, SourceReport } from '@/lib/model/setup-report';
import { formatCount } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { capital, say } from '@/lib/text/words';
import type { Evidence } from './evidence';
import { kafkaFixes } from './kafka-fixes';

const NAME = 'Kafka admin API';
/** A broker that says one of these was reached. */
const ANSWERS: FailureCode[] = ['not-authorized', 'unsupported', 'other'];

function securityOf({ tls, sasl }: KafkaConnection): string {
  const transport = tls ? (tls.cert ? 'mutual TLS' : 'TLS') : 'plaintext';
  const login = sasl ? ` with SASL ${sasl.mechanism.toUpperCase()}` : '';
  return `${transport}${tls && !tls.verify ? ' (certificate not checked)' : ''}${login}`;
}

function connectionFailure(slow: SlowAdminSnapshot, broker: BrokerAddress) {
  const outcomes = [slow.offsets, slow.brokerConfigs, slow.groups, slow.logDirs].flatMap((calls) =>
    calls.filter(({ brokerId }) => brokerId === broker.id).map(({ outcome }) => outcome),
  );
  const failures = outcomes.flatMap((outcome) =>
    outcome.ok || ANSWERS.includes(outcome.failure.code) ? [] : [outcome.failure],
  );
  return failures.length === outcomes.length ? failures[0] : undefined;
}

const lackingListener = (id: number): SourceReport => ({
  name: `Broker ${id} listener`,
  address: '',
  reached: false,
  detail:
    `Broker ${id} runs, but lacks the listener that the bootstrap address belongs to, so Kafka ` +
    'gives no address for it. Its offsets, groups, settings and disks cannot be read, and other ' +
    'clients of this listener cannot use the partitions that it leads.',
  fixes: [
    {
      text: `Bootstrap on a listener that every broker has, or add this one, under the same name, to listeners and advertised.listeners of broker ${id}.`,
    },
    {
      text: `Until then its host is not known, so a metrics address with {host} does not cover broker ${id}. Give it one of its own.`,
      snippet: `--metrics ${id}=http://HOST:7071/metrics`,
    },
  ],
});

export const BOOTSTRAP: SetupFix = {
  text: 'Give the address of a broker.',
  snippet: '--bootstrap kafka-1:9092',
};

/** The bootstrap address, and each broker that cannot be reached where it says it is. */
export function kafkaSources({
  settings: { kafka, prometheus },
  admin,
  slow,
}: Evidence): SourceReport[] {
  if (!kafka && prometheus) return [];
  if (!kafka) {
    const detail = 'No bootstrap address is configured.';
    return [{ name: NAME, address: '', reached: false, detail, fixes: [BOOTSTRAP] }];
  }
  const source = { name: NAME, address: kafka.bootstrap.join(', ') };
  if (!admin) return [{ ...source, reached: false, detail: 'No answer yet.', fixes: [] }];
  if (!admin.metadata.ok) {
    const { failure } = admin.metadata;
    const fixes = kafkaFixes(failure, kafka);
    return [{ ...source, reached: false, detail: failure.message, fixes }];
  }

  const { brokers, withoutListener = [], clusterId, kafkaVersion } = admin.metadata.value;
  const detail =
    `Kafka ${kafkaVersion ?? 'of unknown version'} over ${securityOf(kafka)}: ` +
    `${formatCount(brokers.length + withoutListener.length, 'broker')}${clusterId ? `, cluster id ${clusterId}` : ''}.`;
  const unreached = brokers.flatMap((broker): SourceReport[] => {
    const failure = slow && connectionFailure(slow, broker);
    if (!failure) return [];
    return [
      {
        name: say`${capital(named.broker(broker.id))} listener`,
        address: addressText(broker),
        reached: false,
        detail: failure.message,
        fixes: kafkaFixes(failure, kafka),
      },
    ];
  });
  return [
    { ...source, reached: true, detail, fixes: [] },
    ...unreached,
    ...withoutListener.map(lackingListener),
  ];
}
