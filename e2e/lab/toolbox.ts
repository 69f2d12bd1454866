import { createInterface } from 'node:readline';
import { Jvm } from './jvm';

interface Reply {
  id: number;
  result?: unknown;
  error?: string;
}

/** One long-lived JVM that runs Kafka's Java clients, so that none costs a JVM start. */
export class Toolbox {
  private readonly jvm: Jvm;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private lastId = 0;

  constructor(classpath: string[], bootstrap: string, logFile: string) {
    this.jvm = new Jvm({
      classpath,
      jvmArguments: ['-Xms256m', '-Xmx1g', '-Dorg.slf4j.simpleLogger.defaultLogLevel=error'],
      main: ['Toolbox', bootstrap],
      logFile,
    });
    createInterface({ input: this.jvm.process.stdout }).on('line', (line) => {
      // The JVM prints its own warnings on stdout too.
      if (!line.startsWith('{')) return;
      const reply = JSON.parse(line) as Reply;
      this.waiting.get(reply.id)?.(reply);
    });
    void this.jvm.exited.then(() => {
      for (const [id, answer] of this.waiting) answer({ id, error: `JVM gone: ${this.jvm.tail}` });
    });
  }

  async call<Result = void>(op: string, details: object = {}): Promise<Result> {
    if (!this.jvm.running) throw new Error(`Cannot ${op}: the lab has stopped.`);
    const id = ++this.lastId;
    this.jvm.process.stdin.write(`${JSON.stringify({ ...details, id, op })}\n`);
    const reply = await new Promise<Reply>((resolve) => this.waiting.set(id, resolve));
    this.waiting.delete(id);
    if (reply.error) throw new Error(`${op} failed: ${reply.error}`);
    return reply.result as Result;
  }

  stop(): Promise<void> {
    return this.jvm.end('SIGKILL');
  }
}
