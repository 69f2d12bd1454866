import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { LabAdmin } from './admin';
import { kafkaJars, labJar, NEWEST_KAFKA } from './artifacts';
import { LabClients } from './clients';
import { Jvm } from './jvm';
import { KafkaNode, type NodeContext } from './kafka-node';
import type { LabOptions, NodeIdentity } from './options';
import { LOOPBACK, type Ports, reservePorts } from './ports';
import { type Brake, FollowerLinks, Relay } from './relay';
import { makeScratchDir } from './scratch-dir';
import { Toolbox } from './toolbox';
import { LabTools } from './tools';
import { waitFor } from './wait';

const CONTROLLER_ID = 100;
const MAX_BROKERS = 9;

/** A real Kafka cluster on loopback. Its relays run in this process: never block it for long. */
export class Lab {
  readonly dir: string;
  readonly clusterId: string;
  readonly brokers: KafkaNode[];
  /** Only in `kraft` mode. */
  readonly controller: KafkaNode | undefined;
  /** `host:port,…` of the plaintext client listeners. */
  readonly bootstrap: string;
  readonly admin: LabAdmin;
  readonly clients: LabClients;
  readonly tools: LabTools;
  readonly followers = new FollowerLinks();

  private readonly toolbox: Toolbox;
  private readonly relays: Relay[] = [];
  private zookeeper: Jvm | undefined;

  constructor(
    private readonly context: NodeContext,
    private readonly ports: Ports,
    clientClasspath: string[],
  ) {
    const { mode = 'kraft' } = context.options;
    this.dir = context.dir;
    this.clusterId = context.clusterId;
    const ids = Array.from({ length: context.brokerCount }, (_, index) => index + 1);
    this.brokers = ids.map((id) =>
      this.newNode(id, mode === 'combined' && id === 1 ? 'combined' : 'broker'),
    );
    this.controller = mode === 'kraft' ? this.newNode(CONTROLLER_ID, 'controller') : undefined;
    this.bootstrap = this.bootstrapOf('CLIENT');
    this.toolbox = new Toolbox(clientClasspath, this.bootstrap, join(this.dir, 'clients.log'));
    this.admin = new LabAdmin(this.toolbox, ids);
    this.clients = new LabClients(this.toolbox, this.bootstrap);
    this.tools = new LabTools(clientClasspath, join(this.dir, 'tools.log'));
  }

  broker(id: number): KafkaNode {
    const broker = this.brokers.find((node) => node.id === id);
    if (!broker) throw new Error(`The lab has no broker ${id}.`);
    return broker;
  }

  bootstrapOf(listener: string): string {
    return this.brokers.map((broker) => `${LOOPBACK}:${broker.port(listener)}`).join(',');
  }

  /** One `--metrics` value for all brokers, with `{host}` and `{id}`. */
  get metricsTemplate(): string {
    return `http://{host}:${this.ports.of('metrics', 0) / 10}{id}/metrics`;
  }

  /** The `--bootstrap` and `--metrics` flags that point Brakelight at this lab. */
  flags(source: 'exporter' | 'jolokia' = 'exporter'): string[] {
    const metrics = this.brokers.flatMap((broker) => [
      '--metrics',
      `${broker.id}=${source === 'exporter' ? broker.metricsUrl : broker.jolokiaUrl}`,
    ]);
    return ['--bootstrap', this.bootstrap, ...metrics];
  }

  /** Opens a relay to a broker's client listener, and gives its port. It closes with the lab. */
  async openClientRelay(broker: number, brake: Brake): Promise<{ port: number; relay: Relay }> {
    const port = this.broker(broker).port('client-relay');
    const relay = new Relay(port, this.broker(broker).port('CLIENT'), brake);
    this.relays.push(relay);
    await relay.open();
    return { port, relay };
  }

  async setExporters(state: Parameters<KafkaNode['setExporter']>[0]): Promise<void> {
    await Promise.all(this.brokers.map((broker) => broker.setExporter(state)));
  }

  /** Starts one more broker. It is not part of `bootstrap`. */
  async addBroker(): Promise<KafkaNode> {
    const broker = this.newNode(this.brokers.length + 1, 'broker');
    this.brokers.push(broker);
    await this.prepareBroker(broker);
    await broker.start();
    return broker;
  }

  async start(): Promise<void> {
    await this.controller?.prepare();
    for (const broker of this.brokers) await this.prepareBroker(broker);
    if (this.context.options.mode === 'zookeeper') this.startZooKeeper();
    await Promise.all([this.controller, ...this.brokers].map((node) => node?.start()));
    await waitFor(
      'every broker to register',
      async () => (await this.admin.liveBrokers()).length === this.brokers.length,
    );
  }

  /** Ends every JVM and removes the data. */
  async stop(): Promise<void> {
    this.followers.releaseAll();
    await Promise.all([
      this.toolbox.stop(),
      this.tools.stopAll(),
      this.zookeeper?.end('SIGKILL'),
      ...[this.controller, ...this.brokers].map((node) => node?.kill()),
      ...this.relays.map((relay) => relay.close()),
    ]);
    this.ports.release();
    await rm(this.dir, { recursive: true, force: true });
  }

  private newNode(id: number, role: NodeIdentity['role']): KafkaNode {
    if (role !== 'controller' && id > MAX_BROKERS) {
      throw new Error(`The lab has ports for ${MAX_BROKERS} brokers.`);
    }
    const port = (name: string) => this.ports.of(name, role === 'controller' ? 0 : id);
    return new KafkaNode({ id, role, port }, this.context);
  }

  private async prepareBroker(broker: KafkaNode): Promise<void> {
    await broker.prepare();
    const relay = new Relay(broker.port('relay'), broker.port('REPLICATION'), this.followers.brake);
    this.relays.push(relay);
    await relay.open();
  }

  private startZooKeeper(): void {
    const config = join(this.dir, 'zookeeper.properties');
    writeFileSync(
      config,
      `dataDir=${join(this.dir, 'zookeeper')}\nclientPortAddress=${LOOPBACK}\n` +
        `clientPort=${this.context.quorum.port}\nadmin.enableServer=false\n`,
    );
    this.zookeeper = new Jvm({
      classpath: this.context.classpath,
      jvmArguments: ['-Xmx256m'],
      main: ['Tether', 'org.apache.zookeeper.server.ZooKeeperServerMain', config],
      logFile: join(this.dir, 'zookeeper.log'),
    });
  }
}

export async function startLab(options: LabOptions = {}): Promise<Lab> {
  const { mode, kafkaVersion = mode === 'zookeeper' ? '3.9.1' : NEWEST_KAFKA } = options;
  if (mode === 'zookeeper' && kafkaVersion.startsWith('4.')) {
    throw new Error(`Kafka ${kafkaVersion} has no ZooKeeper mode.`);
  }
  const extraJars = options.classpath ?? [];
  const ourJar = await labJar();
  const classpath = [...(await kafkaJars(kafkaVersion)), ourJar, ...extraJars];
  const clientClasspath = [...(await kafkaJars(NEWEST_KAFKA)), ourJar, ...extraJars];
  const ports = await reservePorts();
  const context: NodeContext = {
    options,
    classpath,
    dir: await makeScratchDir(),
    // A leading dash would read as a flag.
    clusterId: Buffer.concat([Buffer.from([0x2d]), randomBytes(15)]).toString('base64url'),
    brokerCount: options.brokers ?? (mode === 'combined' ? 1 : 3),
    quorum: { id: mode === 'combined' ? 1 : CONTROLLER_ID, port: ports.of('quorum', 0) },
  };
  const lab = new Lab(context, ports, clientClasspath);
  try {
    await lab.start();
  } catch (error) {
    await lab.stop();
    throw error;
  }
  return lab;
}
