import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export type KafkaVersion = '4.3.1' | '3.9.1' | '2.6.3' | '2.5.1';
export type ExporterVersion = '1.0.1' | '0.20.0';

export const NEWEST_KAFKA: KafkaVersion = '4.3.1';

const CACHE_DIR = join(
  process.env.XDG_CACHE_HOME ??
    join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache'),
  'brakelight-lab',
);

/** Fills a cache folder aside and renames it into place, so a half-finished one is never used. */
async function cached(
  name: string,
  contents: unknown,
  fill: (dir: string) => Promise<void>,
): Promise<string> {
  const hash = createHash('sha256').update(JSON.stringify(contents)).digest('hex').slice(0, 10);
  const dir = join(CACHE_DIR, `${name}-${hash}`);
  if (existsSync(dir)) return dir;
  await mkdir(CACHE_DIR, { recursive: true });
  const partial = await mkdtemp(join(CACHE_DIR, '.partial-'));
  try {
    await fill(partial);
    await rename(partial, dir);
  } catch (error) {
    // Another process may have finished the same folder first.
    if (!existsSync(dir)) throw error;
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
  return dir;
}

async function runJavaTool(tool: string, args: string[], cwd: string): Promise<void> {
  try {
    await promisify(execFile)(tool, args, { cwd, maxBuffer: 64 * 2 ** 20 });
  } catch (cause) {
    const { code, stdout = '', stderr = '' } = cause as Record<string, string | undefined>;
    throw new Error(
      code === 'ENOENT'
        ? `The Kafka lab needs a JDK (17 or later) and Maven, but "${tool}" is not on the PATH.`
        : `${tool} failed:\n${(stdout + stderr).slice(-3000)}`,
      { cause },
    );
  }
}

function pom(coordinates: string[]): string {
  const dependencies = coordinates.map((coordinate) => {
    const [group, artifact, version, classifier] = coordinate.split(':');
    return `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId>
      <version>${version}</version>${classifier ? `<classifier>${classifier}</classifier>` : ''}</dependency>`;
  });
  return `<project><modelVersion>4.0.0</modelVersion>
    <groupId>brakelight</groupId><artifactId>lab</artifactId><version>0</version>
    <dependencies>${dependencies.join('')}</dependencies></project>`;
}

async function fetchJars(coordinates: string[], flags: string[]): Promise<string[]> {
  const name = coordinates[0]?.split(':').slice(1, 3).join('-') ?? 'jars';
  const dir = await cached(name, [coordinates, flags], async (partial) => {
    await writeFile(join(partial, 'pom.xml'), pom(coordinates));
    const goal = ['dependency:copy-dependencies', '-DoutputDirectory=.', '-DincludeScope=runtime'];
    await runJavaTool('mvn', ['-B', '-q', '--strict-checksums', ...goal, ...flags], partial);
  });
  const files = (await readdir(dir)).filter((file) => file.endsWith('.jar'));
  return files.sort().map((file) => join(dir, file));
}

/** The jars of `group:artifact:version[:classifier]` coordinates and of all they depend on. */
export function fetchWithDependencies(coordinates: string[]): Promise<string[]> {
  return fetchJars(coordinates, []);
}

/** The one jar of `group:artifact:version[:classifier]`. */
async function fetchArtifact(coordinate: string): Promise<string> {
  const [jar] = await fetchJars([coordinate], ['-DexcludeTransitive=true']);
  if (!jar) throw new Error(`Maven has no jar for ${coordinate}.`);
  return jar;
}

export async function kafkaJars(version: KafkaVersion): Promise<string[]> {
  const jars = await fetchWithDependencies([
    `org.apache.kafka:kafka_2.13:${version}`,
    `org.apache.kafka:kafka-tools:${version}`,
    'org.slf4j:slf4j-simple:1.7.36',
  ]);
  // With a second SLF4J binding, where the log goes would depend on the order of the jars.
  return jars.filter(
    (jar) => !/(log4j-slf4j|slf4j-log4j12|slf4j-reload4j|logback)[^/]*$/.test(jar),
  );
}

/** For the lab's own clients. Its Streams application keeps no state, and so needs no RocksDB. */
export async function clientJars(): Promise<string[]> {
  const streams = await fetchArtifact(`org.apache.kafka:kafka-streams:${NEWEST_KAFKA}`);
  return [...(await kafkaJars(NEWEST_KAFKA)), streams];
}

export function exporterJar(version: ExporterVersion): Promise<string> {
  return fetchArtifact(`io.prometheus.jmx:jmx_prometheus_javaagent:${version}`);
}

export function openTelemetryAgentJar(): Promise<string> {
  return fetchArtifact('io.opentelemetry.javaagent:opentelemetry-javaagent:2.34.0');
}

export function jolokiaJar(): Promise<string> {
  return fetchArtifact('org.jolokia:jolokia-agent-jvm:2.6.0:javaagent');
}

/** The lab's own Java programs, compiled once per change. */
export async function labJar(): Promise<string> {
  const sourceDir = fileURLToPath(new URL('java', import.meta.url));
  const sources = (await readdir(sourceDir)).sort().map((file) => join(sourceDir, file));
  const texts = await Promise.all(sources.map((source) => readFile(source, 'utf8')));
  const dir = await cached('lab', texts, async (partial) => {
    const classpath = (await clientJars()).join(':');
    const flags = ['--release', '17', '-proc:none', '-cp', classpath, '-d', 'classes'];
    await runJavaTool('javac', [...flags, ...sources], partial);
    await runJavaTool('jar', ['cf', 'lab.jar', '-C', 'classes', '.'], partial);
  });
  return join(dir, 'lab.jar');
}
