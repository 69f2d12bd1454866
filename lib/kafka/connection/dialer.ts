import type { KafkaConnection } from '@/lib/model/cluster-settings';
import { formatList } from '@/lib/model/units';
import { asFailure, KafkaFailure } from '../failure';
import type { ApiVersions } from '../protocol/request';
import { apiVersionsRequest } from '../requests/api-versions';
import { saslMechanismsRequest } from '../requests/sasl-handshake';
import { addressText, type Address } from './address';
import { Channel } from './channel';
import { identifyPort } from './identify-port';
import { saslFor } from './sasl';

const CONNECT_TIMEOUT_MS = 4000;

export interface Session {
  channel: Channel;
  versions: ApiVersions;
}

export interface Dialer {
  dial(address: Address, signal: AbortSignal): Promise<Session>;
  hasReached: (address: Address) => boolean;
  /** A listener that wants SASL just hangs up on the first real request. */
  explainHangUp(address: Address, signal: AbortSignal): Promise<KafkaFailure | null>;
}

export function createDialer(connection: KafkaConnection, requestTimeoutMs: number): Dialer {
  const { tls } = connection;
  const sasl = connection.sasl && saslFor(connection.sasl, requestTimeoutMs);
  const timeoutMs = Math.min(CONNECT_TIMEOUT_MS, requestTimeoutMs);
  const reached = new Set<string>();

  async function greet(channel: Channel, address: Address, signal: AbortSignal) {
    try {
      const versions = await channel.send(apiVersionsRequest, timeoutMs);
      reached.add(addressText(address));
      return versions;
    } catch (error) {
      const { code, message } = asFailure(error);
      const wasSilent = code === 'disconnected' || code === 'timeout';
      if (!wasSilent || reached.has(addressText(address))) throw error;
      const hint = tls ? 'It may want a client certificate.' : 'Check that it is a Kafka listener.';
      const identified = tls ? null : await identifyPort(address, signal);
      throw identified ?? new KafkaFailure(code, `${message} ${hint}`);
    }
  }

  async function mechanismMismatch(address: Address, signal: AbortSignal) {
    const channel = new Channel(address, { tls, sasl: null }, signal);
    const offered = await channel
      .connect(timeoutMs)
      .then(() => channel.send(saslMechanismsRequest, timeoutMs))
      .catch(() => null)
      .finally(channel.close);
    const ours = sasl?.mechanism.toUpperCase();
    if (!offered || (ours ? offered.includes(ours) : offered.length === 0)) return null;
    const problem =
      offered.length === 0
        ? 'does not use SASL. Remove the SASL settings, or give the port of the SASL listener.'
        : `${ours ? `does not accept SASL ${ours}` : 'requires SASL, and none is configured'}. ` +
          `It offers ${formatList(offered)}.`;
    return new KafkaFailure('authentication', `${addressText(address)} ${problem}`);
  }

  async function loginFailure(error: unknown, address: Address, signal: AbortSignal) {
    if (error instanceof KafkaFailure) return error;
    const { name, message } = error as Error;
    if (name !== 'KafkaJSSASLAuthenticationError') {
      return (await mechanismMismatch(address, signal)) ?? error;
    }
    // The broker's own words are left out, as a custom login module could echo the password.
    return /connection|connected/i.test(message)
      ? new KafkaFailure('disconnected', `${addressText(address)} hung up during the SASL login.`)
      : new KafkaFailure(
          'authentication',
          `${addressText(address)} refused the SASL ${sasl?.mechanism.toUpperCase()} login: ` +
            'the user name or password is wrong.',
        );
  }

  return {
    async dial(address, signal) {
      const channel = new Channel(address, { tls, sasl }, signal);
      try {
        await channel.connect(timeoutMs);
        const versions = await greet(channel, address, signal);
        await channel.authenticate(versions, requestTimeoutMs).catch(async (error: unknown) => {
          throw await loginFailure(error, address, signal);
        });
        return { channel, versions };
      } catch (error) {
        channel.close();
        throw error;
      }
    },
    hasReached: (address) => reached.has(addressText(address)),
    explainHangUp: async (address, signal) => (sasl ? null : mechanismMismatch(address, signal)),
  };
}
