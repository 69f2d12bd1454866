import { sumBy } from 'es-toolkit';
import { partitionName, type LogDirs } from '@/lib/model/admin-snapshot';
import {
  CLUSTER_AUTHORIZATION_FAILED,
  KAFKA_STORAGE_ERROR,
  refusal,
} from '../protocol/error-codes';
import type { Reader } from '../protocol/reader';
import { supports, type Sender } from '../protocol/request';
import { ReplicaSizes } from './replica-sizes';

const WITH_VOLUME_SIZES = 4;
/** Of its size: what a volume may take in while the broker goes from one directory to the next. */
const SAME_FREE_SPACE = 0.0001;

function readReplicas(reader: Reader): LogDirs['replicas'] {
  const replicas = new ReplicaSizes();
  for (let topics = reader.count(); topics > 0; topics--) {
    const topic = reader.string();
    for (let partitions = reader.count(); partitions > 0; partitions--) {
      const partition = reader.int32();
      const sizeBytes = reader.size();
      reader.size(); // offset lag
      const isCopyUnderWay = reader.boolean();
      reader.skipTaggedFields();
      if (!isCopyUnderWay) replicas.add(topic, partition, sizeBytes);
    }
    reader.skipTaggedFields();
  }
  return replicas;
}

function readDirectory(reader: Reader, hasVolumeSizes: boolean) {
  const errorCode = reader.int16();
  const path = reader.string();
  const replicas = readReplicas(reader);
  const totalBytes = hasVolumeSizes ? reader.size() : -1;
  const usableBytes = hasVolumeSizes ? reader.size() : -1;
  return { errorCode, path, replicas, totalBytes, usableBytes };
}

type Directory = ReturnType<typeof readDirectory>;

const hasSize = ({ errorCode, totalBytes, usableBytes }: Directory) =>
  !errorCode && totalBytes > 0 && usableBytes >= 0;

/**
 * Kafka names no volume. Two directories are taken to share one if they report the same size and
 * about the same free space, and the replicas of both fit into what is used of it.
 */
function shareAVolume(a: Directory, b: Directory): boolean {
  const slack = Math.max(2 ** 20, SAME_FREE_SPACE * a.totalBytes);
  const stored = sumBy([...a.replicas, ...b.replicas], ({ sizeBytes }) => sizeBytes);
  return (
    a.totalBytes === b.totalBytes &&
    Math.abs(a.usableBytes - b.usableBytes) < slack &&
    stored < a.totalBytes - a.usableBytes + slack
  );
}

/** A directory that has failed has no size, and leaves the totals unknown. */
export function toLogDirs(directories: Directory[]): LogDirs {
  const volumes: Directory[] = [];
  for (const directory of directories.filter(hasSize).sort((a, b) => (a.path < b.path ? -1 : 1))) {
    const shared = volumes.find((volume) => shareAVolume(volume, directory));
    if (shared) shared.replicas = ReplicaSizes.of([shared.replicas, directory.replicas]);
    else volumes.push({ ...directory });
  }
  const isWhole = directories.every(hasSize);
  const failed = directories.filter(({ errorCode }) => errorCode === KAFKA_STORAGE_ERROR);
  const isTold = failed.length > 0 || directories.every(({ errorCode }) => !errorCode);
  return {
    ...(isTold && { failed: failed.map(({ path }) => path).sort() }),
    totalBytes: isWhole ? sumBy(volumes, ({ totalBytes }) => totalBytes) : null,
    usableBytes: isWhole ? sumBy(volumes, ({ usableBytes }) => usableBytes) : null,
    volumes: volumes.map(({ path, totalBytes, usableBytes, replicas }) => ({
      path,
      totalBytes,
      usableBytes,
      ...(directories.length > 1 && { partitions: Array.from(replicas, partitionName).sort() }),
    })),
    replicas: ReplicaSizes.of(directories.map(({ replicas }) => replicas)),
  };
}

export async function describeLogDirs(broker: Sender): Promise<LogDirs> {
  const hasVolumeSizes = supports(await broker.versions(), 'DescribeLogDirs', WITH_VOLUME_SIZES);
  const directories = await broker.send({
    api: 'DescribeLogDirs',
    version: hasVolumeSizes ? WITH_VOLUME_SIZES : 1,
    flexible: hasVolumeSizes,
    write: (writer) => writer.all(),
    read(reader) {
      reader.int32(); // throttle time
      const errorCode = hasVolumeSizes ? reader.int16() : 0;
      const found = reader.structs(() => readDirectory(reader, hasVolumeSizes));
      if (!errorCode && found.length > 0) return found;
      // Version 1 has no error code, and refuses by listing nothing.
      const reason = errorCode || CLUSTER_AUTHORIZATION_FAILED;
      throw refusal(reason, 'disk use', 'Describe on the cluster');
    },
  });
  return toLogDirs(directories);
}
