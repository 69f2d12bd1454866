import type { SaslSettings } from '@/lib/model/cluster-settings';
import { KafkaFailure } from '../failure';
import { Reader } from '../protocol/reader';
import { cacheToken, type TokenCache } from './token-cache';
import { Encoder, type Sasl } from './kafkajs-internals';
import { signMskToken } from './msk-token';
import { fetchOAuthToken } from './oauth-token';

/** kafkajs's own OAUTHBEARER takes the broker's "invalid token" challenge for success. */
function oauthBearer(tokens: TokenCache, extensions: Record<string, string>, hint: string): Sasl {
  return {
    mechanism: 'oauthbearer',
    authenticationProvider: ({ saslAuthenticate }) => ({
      async authenticate() {
        const fields = Object.entries({ auth: `Bearer ${await tokens.get()}`, ...extensions });
        const message = new Encoder();
        message.writeBytes(
          `n,,\x01${fields.map((field) => `${field.join('=')}\x01`).join('')}\x01`,
        );
        const accepted = await saslAuthenticate({
          request: { encode: () => message.buffer },
          response: {
            decode: (reply) => reply,
            parse: (reply) => new Reader(reply).bytes().length === 0,
          },
        }).catch((error: unknown) => {
          if ((error as Error).name === 'KafkaJSProtocolError') return false;
          throw error;
        });
        if (accepted) return;
        tokens.rejected();
        throw new KafkaFailure('authentication', `The broker refused the token. ${hint}`);
      },
    }),
  };
}

export function saslFor(settings: SaslSettings, timeoutMs: number): Sasl {
  switch (settings.mechanism) {
    case 'oauthbearer':
      return oauthBearer(
        cacheToken(() => fetchOAuthToken(settings, timeoutMs)),
        settings.extensions ?? {},
        'Check its issuer, audience and scope against what the listener expects.',
      );
    case 'aws-msk-iam':
      return oauthBearer(
        cacheToken(() => signMskToken(settings)),
        {},
        'Check the region, and that the IAM policy allows kafka-cluster:Connect.',
      );
    default:
      return settings as Sasl;
  }
}
