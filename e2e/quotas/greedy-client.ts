import type { Lab } from '@/e2e/lab/lab';
import type { LabOptions } from '@/e2e/lab/options';
import { waitFor } from '@/e2e/lab/wait';
import type { ClientIdentity } from '@/lib/model/quota';
import type { Watch } from './watch';

export const TOPIC = 'quotas';

/** Unsigned OAuth tokens let a client be any user, which neither PLAIN nor SCRAM can spell. */
const loginAs = (user: string) =>
  `org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub=${JSON.stringify(user)};`;

export const LAB_WITH_USERS: LabOptions = {
  mode: 'combined',
  listeners: [{ name: 'USERS', protocol: 'SASL_PLAINTEXT' }],
  properties: {
    'listener.name.users.sasl.enabled.mechanisms': 'OAUTHBEARER',
    'listener.name.users.oauthbearer.sasl.jaas.config': loginAs('broker'),
  },
};

export interface RealClient {
  user: string | null;
  clientId: string;
}

/**
 * Runs a Java producer flat out, and gives the rate at which the broker holds the series with these
 * tags. Small requests keep the overshoot small.
 */
export async function enforcedRate(
  { lab, watch }: { lab: Lab; watch: Watch },
  { user, clientId }: RealClient,
  tags: ClientIdentity,
): Promise<number> {
  const load = lab.clients.produce({
    topic: TOPIC,
    clientId,
    recordBytes: 1000,
    bootstrap: lab.bootstrapOf(user === null ? 'CLIENT' : 'USERS'),
    properties: {
      'batch.size': 4096,
      'buffer.memory': 2 ** 17,
      'enable.idempotence': false,
      'max.in.flight.requests.per.connection': 1,
      ...(user !== null && {
        'security.protocol': 'SASL_PLAINTEXT',
        'sasl.mechanism': 'OAUTHBEARER',
        'sasl.jaas.config': loginAs(user),
      }),
    },
  });
  try {
    const rates = await waitFor(
      `throttling of ${JSON.stringify(tags)}`,
      () => {
        const throttled = watch.samples(tags).filter(({ throttleMs }) => throttleMs);
        return throttled.length >= 3 ? throttled.map(({ usage }) => usage ?? 0) : null;
      },
      { timeoutMs: 60_000 },
    );
    return rates.sort((a, b) => a - b)[Math.floor(rates.length / 2)] ?? 0;
  } finally {
    await load.stop();
  }
}
