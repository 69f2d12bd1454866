import { Jvm } from './jvm';

export const MIB = 2 ** 20;

/** Kafka's command-line tools. Each run starts a JVM, which takes a few seconds. */
export class LabTools {
  private readonly jvms: Jvm[] = [];

  constructor(
    private readonly classpath: string[],
    private readonly logFile: string,
  ) {}

  /** Runs a main class, such as `kafka.admin.ConfigCommand`. Rejects if it fails. */
  async run(mainClass: string, args: string[]): Promise<void> {
    const jvm = new Jvm({
      classpath: this.classpath,
      jvmArguments: [
        '-Xmx512m',
        '-Duser.language=en',
        '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn',
      ],
      main: ['Tether', mainClass, ...args],
      logFile: this.logFile,
    });
    this.jvms.push(jvm);
    const code = await jvm.exited;
    if (code !== 0) throw new Error(`${mainClass} exited with code ${code}:\n${jvm.tail}`);
  }

  async stopAll(): Promise<void> {
    await Promise.all(this.jvms.map((jvm) => jvm.end('SIGKILL')));
  }
}
