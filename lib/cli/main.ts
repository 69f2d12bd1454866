import { type Invocation, readCommandLine } from '@/lib/config/command-line';
import { InputError } from '@/lib/model/input-error';
import { errorMessage } from './error-message';
import { maskSecrets, print, printError } from './terminal';

/** Each command is loaded when it is called, so that none pays for the others' code. */
async function run(invocation: Invocation): Promise<number> {
  switch (invocation.command) {
    case 'serve':
      return (await import('./commands/serve')).serve(invocation.config);
    case 'web':
      return (await import('./commands/web')).web(invocation.config);
    case 'collect':
      return (await import('./commands/collect')).collect(invocation.config);
    case 'doctor':
      return (await import('./commands/doctor')).doctor(invocation.config);
    case 'triage':
      return (await import('./commands/triage')).triage(invocation.request);
    case 'triage --prometheus':
      return (await import('./commands/triage-prometheus')).triagePrometheus(invocation);
    case 'review':
      return (await import('./commands/review')).review(invocation.request);
    case 'quota-plan':
      return (await import('./commands/quota-plan')).quotaPlan(invocation);
    case 'alerts test':
      return (await import('./commands/alerts-test')).alertsTest(
        invocation.config,
        invocation.route,
      );
    case 'restart-check':
      return (await import('./commands/restart-check')).restartCheck(invocation);
    case 'backup':
      return (await import('./commands/backup')).backup(invocation);
    case 'restore':
      return (await import('./commands/restore')).restore(invocation);
    case 'retire':
    case 'forget':
      return (await import('./commands/retirement'))[invocation.command](invocation);
    case 'help':
      print(invocation.text);
      return 0;
  }
}

async function main(): Promise<number> {
  let secrets: string[] = [];
  try {
    const invocation = readCommandLine();
    if ('config' in invocation) secrets = invocation.config.secrets;
    return await run(invocation);
  } catch (error) {
    printError(maskSecrets(errorMessage(error), secrets));
    return error instanceof InputError ? 2 : 1;
  }
}

const outputs = [process.stdout, process.stderr];
// A reader that has gone, such as `head`, is no reason to stop.
for (const output of outputs) output.on('error', () => undefined);
const exitCode = await main();
await Promise.all(outputs.map((output) => new Promise((flushed) => output.write('', flushed))));
process.exit(exitCode);
