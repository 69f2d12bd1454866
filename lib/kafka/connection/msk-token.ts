import type { SaslSettings } from '@/lib/model/cluster-settings';
import { KafkaFailure } from '../failure';
import type { Token } from './token-cache';

type MskSettings = Extract<SaslSettings, { mechanism: 'aws-msk-iam' }>;

async function sign({ region, profile, roleArn }: MskSettings) {
  // The AWS SDK is large, so only those who use it load it.
  const signer = await import('aws-msk-iam-sasl-signer-js');
  if (roleArn) {
    return signer.generateAuthTokenFromRole({
      region,
      awsRoleArn: roleArn,
      awsRoleSessionName: 'brakelight',
    });
  }
  return profile
    ? signer.generateAuthTokenFromProfile({ region, awsProfileName: profile })
    : signer.generateAuthToken({ region });
}

/** A signed request for `kafka-cluster:Connect`, which MSK takes as an OAUTHBEARER token. */
export async function signMskToken(settings: MskSettings): Promise<Token> {
  try {
    const { token, expiryTime } = await sign(settings);
    return { value: token, lifetimeMs: expiryTime - Date.now() };
  } catch (error) {
    const { profile, roleArn } = settings;
    const owner = roleArn
      ? ` for the role ${roleArn}`
      : profile
        ? ` for the profile ${profile}`
        : '';
    // Only the error's name: its text can quote a credentials file or a helper's output.
    throw new KafkaFailure(
      'authentication',
      `No usable AWS credentials were found${owner} (${(error as Error).name}).`,
    );
  }
}
