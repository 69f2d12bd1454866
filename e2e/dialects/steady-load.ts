import type { Lab } from '../lab/lab';
import type { LabOptions } from '../lab/options';
import { waitFor } from '../lab/wait';

const OAUTH_MODULE = 'org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule';

/** Kafka's unsecured OAUTHBEARER is the one mechanism that takes any text as a user name. */
const signInAs = (user: string) =>
  `${OAUTH_MODULE} required unsecuredLoginStringClaim_sub="${user}";`;

export const ONE_BROKER = {
  mode: 'combined',
  listeners: [{ name: 'USERS', protocol: 'SASL_PLAINTEXT' }],
  properties: {
    'listener.name.users.sasl.enabled.mechanisms': 'OAUTHBEARER',
    'listener.name.users.oauthbearer.sasl.jaas.config': signInAs('broker'),
  },
} satisfies LabOptions;

export const TOPIC = 'orders.eu-1';
export const THROTTLED_CLIENT = 'Greedy-app';

/** Kafka 3.9 misreads an unsigned token whose Base64 has a `-` or `_`, as `>` and `ë` can give. */
export const IDENTITIES_FOR_3_9 = [
  { user: 'CN=ann,OU=Ops team', clientId: 'a,b=c' },
  { user: "o'neil + co", clientId: 'say "hi" \\ {ok}' },
  { user: '100%', clientId: '50%25 off' },
];

const ODD_IDENTITIES = [
  ...IDENTITIES_FOR_3_9,
  { user: 'zoë*', clientId: 'café-日本' },
  { user: '<default>', clientId: '<default>' },
];

export type Identities = typeof ODD_IDENTITIES;

/** Every identity that produces, as Kafka tags it: an empty client id is left out. */
export const producersWith = (identities = ODD_IDENTITIES) => [
  ...identities,
  { user: 'ANONYMOUS', clientId: 'steady' },
  { user: 'ANONYMOUS', clientId: THROTTLED_CLIENT },
  { user: 'ANONYMOUS' },
];

/** Produce sensors get both tags, Fetch sensors a client id, and Request sensors a user. */
async function setQuotas({ admin }: Lab): Promise<void> {
  await admin.setQuota({ user: null, clientId: null }, { producer_byte_rate: 2 ** 30 });
  await admin.setQuota(
    { user: 'ANONYMOUS', clientId: THROTTLED_CLIENT },
    { producer_byte_rate: 2000 },
  );
  await admin.setQuota(
    { clientId: null },
    { consumer_byte_rate: 2 ** 30, controller_mutation_rate: 1000 },
  );
  await admin.setQuota({ user: null }, { request_percentage: 1000 });
  await admin.setQuota({ ip: null }, { connection_creation_rate: 1000 });
}

/** Resolves once every client has its sensors and one of them is throttled. */
export async function startSteadyLoad(lab: Lab, identities = ODD_IDENTITIES): Promise<void> {
  const broker = lab.broker(1);
  await setQuotas(lab);
  await lab.admin.createTopic(TOPIC, { config: { 'flush.messages': 1000 } });
  const topic = TOPIC;
  lab.clients.produce({ topic, clientId: 'steady', recordsPerSec: 500 });
  // A throttled client sends in steps, which must stay small beside the steady one's bytes.
  lab.clients.produce({
    topic,
    clientId: THROTTLED_CLIENT,
    recordsPerSec: 20,
    properties: { 'batch.size': 1024, 'delivery.timeout.ms': 3_600_000 },
  });
  lab.clients.consume({ topic, clientId: 'reader, the' });
  const port = broker.port('CLIENT');
  await lab.admin.createTopic('trickle');
  // Kafka's Java clients replace an empty id with one of their own.
  const nameless = { port, topic: 'trickle', clientId: '', sockets: 1, requestsPerSec: 1 };
  for (const request of ['produce', 'fetch'] as const) {
    lab.clients.flood({ request, ...nameless });
  }
  for (const { user, clientId } of identities) {
    const properties = {
      'security.protocol': 'SASL_PLAINTEXT',
      'sasl.mechanism': 'OAUTHBEARER',
      'sasl.jaas.config': signInAs(user),
    };
    const bootstrap = lab.bootstrapOf('USERS');
    lab.clients.produce({ topic, clientId, recordsPerSec: 5, bootstrap, properties });
  }
  await waitFor('every producer, and throttling', async () => {
    const found = await broker.jolokia.matching('kafka.server:type=Produce,*');
    const sensors = Object.values(found).filter((bean) => 'byte-rate' in bean);
    const isThrottling = sensors.some((bean) => typeof bean['throttle-time'] === 'number');
    if (sensors.length >= producersWith(identities).length && isThrottling) return true;
    throw new Error(`The broker has ${JSON.stringify(found)}.`);
  });
}
