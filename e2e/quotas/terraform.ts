import { execFile } from 'node:child_process';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { makeScratchDir } from '@/e2e/lab/scratch-dir';

/** The folder of a built terraform-provider-kafka. Without it, the tests that need one are skipped. */
export const PROVIDER_DIR = process.env.KAFKA_PROVIDER_DIR;

/** A Terraform project for one broker, with a state of its own. */
export async function terraformProject(bootstrap: string) {
  const cwd = await makeScratchDir();
  const config = join(cwd, 'terraformrc');
  const overrides = `dev_overrides { "Mongey/kafka" = ${JSON.stringify(PROVIDER_DIR)} }`;
  await writeFile(config, `provider_installation {\n${overrides}\n}`);
  const provider = {
    terraform: { required_providers: { kafka: { source: 'Mongey/kafka' } } },
    provider: { kafka: { bootstrap_servers: [bootstrap], tls_enabled: false } },
  };
  await writeFile(join(cwd, 'provider.tf.json'), JSON.stringify(provider));
  const env = { ...process.env, TF_CLI_CONFIG_FILE: config, CHECKPOINT_DISABLE: '1' };
  const run = (...args: string[]) => promisify(execFile)('terraform', args, { cwd, env });
  return {
    run,
    async apply(code: string) {
      await writeFile(join(cwd, 'quotas.tf'), `${code}\n`);
      await run('fmt', '-check', 'quotas.tf');
      await run('apply', '-auto-approve', '-no-color');
    },
    remove: () => rm(cwd, { recursive: true }),
  };
}
