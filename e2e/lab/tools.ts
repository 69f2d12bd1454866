import { Jvm } from './jvm';
import type { Properties } from './options';

export interface ToolRun<Result> {
  /** Rejects if the tool fails, or is stopped before it has printed its result. */
  done: Promise<Result>;
  stop(): Promise<void>;
}

interface ProducerPerformanceOptions {
  topic: string;
  clientId: string;
  records: number;
  recordBytes: number;
  recordsPerSec?: number;
  properties?: Properties;
}

interface PerformanceResult {
  records: number;
  bytesPerSec: number;
}

interface ProducerPerformanceResult extends PerformanceResult {
  meanLatencyMs: number;
  maxLatencyMs: number;
  /** The producer's own metrics, such as `records-per-request-avg`. */
  metrics: Record<string, number>;
}

export const MIB = 2 ** 20;

function assignments(properties: Properties): string[] {
  return Object.entries(properties).map(([key, value]) => `${key}=${value}`);
}

function parseProducerPerformance(output: string): ProducerPerformanceResult {
  // Only the last line, the total, goes on to percentiles.
  const total =
    /(\d+) records sent, .*\(([\d.]+) MB\/sec\), ([\d.]+) ms avg latency, ([\d.]+) ms max latency, \d+ ms 50th/.exec(
      output,
    );
  if (!total) throw new Error(`ProducerPerformance printed no total:\n${output}`);
  const metrics = [...output.matchAll(/^producer-metrics:([\w-]+):.*: (-?[\d.]+)\s*$/gm)];
  return {
    records: Number(total[1]),
    bytesPerSec: Number(total[2]) * MIB,
    meanLatencyMs: Number(total[3]),
    maxLatencyMs: Number(total[4]),
    metrics: Object.fromEntries(metrics.map((match) => [String(match[1]), Number(match[2])])),
  };
}

function parseConsumerPerformance(output: string): PerformanceResult {
  const columns = /^\d{4}-.*$/m.exec(output)?.[0].split(',');
  if (!columns) throw new Error(`ConsumerPerformance printed no total:\n${output}`);
  return { records: Number(columns[4]), bytesPerSec: Number(columns[3]) * MIB };
}

/** Kafka's command-line tools. Each run starts a JVM, which takes a few seconds. */
export class LabTools {
  private readonly jvms: Jvm[] = [];

  constructor(
    private readonly classpath: string[],
    private readonly bootstrap: string,
    private readonly logFile: string,
  ) {}

  /** Runs a main class, such as `kafka.admin.ConfigCommand`, and gives its standard output. */
  run(mainClass: string, args: string[]): ToolRun<string> {
    return this.parsed(mainClass, args, (output) => output);
  }

  producerPerformance(options: ProducerPerformanceOptions): ToolRun<ProducerPerformanceResult> {
    const { topic, clientId, records, recordBytes, recordsPerSec = -1, properties } = options;
    const args = [
      ...['--topic', topic, '--num-records', `${records}`, '--record-size', `${recordBytes}`],
      ...['--throughput', `${recordsPerSec}`, '--print-metrics', '--command-property'],
      ...assignments({ 'bootstrap.servers': this.bootstrap, 'client.id': clientId, ...properties }),
    ];
    return this.parsed(
      'org.apache.kafka.tools.ProducerPerformance',
      args,
      parseProducerPerformance,
    );
  }

  consumerPerformance(options: {
    topic: string;
    clientId: string;
    group: string;
    records: number;
  }): ToolRun<PerformanceResult> {
    const args = [
      ...['--bootstrap-server', this.bootstrap, '--topic', options.topic, '--group', options.group],
      ...['--num-records', `${options.records}`, '--timeout', '60000'],
      ...['--command-property', `client.id=${options.clientId}`],
    ];
    return this.parsed(
      'org.apache.kafka.tools.ConsumerPerformance',
      args,
      parseConsumerPerformance,
    );
  }

  async stopAll(): Promise<void> {
    await Promise.all(this.jvms.map((jvm) => jvm.end('SIGKILL')));
  }

  private parsed<T>(mainClass: string, args: string[], parse: (output: string) => T): ToolRun<T> {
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
    let output = '';
    jvm.process.stdout.on('data', (chunk) => (output += String(chunk)));
    const done = jvm.exited.then((code) => {
      if (code !== 0) throw new Error(`${mainClass} exited with code ${code}:\n${jvm.tail}`);
      return parse(output);
    });
    // A tool that runs as background load is stopped without anyone asking for its result.
    done.catch(() => undefined);
    return { done, stop: () => jvm.end('SIGKILL') };
  }
}
