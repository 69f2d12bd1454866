import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** The arguments that a shell would pass for a command that Brakelight printed. */
export async function argumentsOf(command: string): Promise<string[]> {
  const { stdout } = await promisify(execFile)('sh', ['-c', `printf '%s\\0' ${command}`]);
  return stdout.split('\0').slice(1, -1);
}
