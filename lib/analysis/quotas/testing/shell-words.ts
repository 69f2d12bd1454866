import { execFile } from 'node:child_process';
import { tmpdir } from 'node:os';
import { promisify } from 'node:util';

/** The arguments that kafka-configs.sh receives when a real shell runs this command. */
export async function argumentsThroughShell(command: string, shell = 'sh'): Promise<string[]> {
  const script = command.replace(/^kafka-configs\.sh /, `printf '%s\\0' `);
  const { stdout } = await promisify(execFile)(shell, ['-c', script], { cwd: tmpdir() });
  return stdout.split('\0').slice(0, -1);
}
