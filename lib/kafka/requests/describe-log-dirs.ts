import type { LogDirs } from '@/lib/model/admin-snapshot';
import { CLUSTER_AUTHORIZATION_FAILED, refusal } from '../protocol/error-codes';
import type { Reader } from '../protocol/reader';
import { supports, type Sender } from '../protocol/request';

const WITH_VOLUME_SIZES = 4;

function readDirectory(reader: Reader, hasVolumeSizes: boolean) {
  const errorCode = reader.int16();
  reader.string(); // path
  const replicas: LogDirs['replicas'] = [];
  reader.structs(() => {
    const topic = reader.string();
    reader.structs(() => {
      const replica = { topic, partition: reader.int32(), sizeBytes: reader.size() };
      reader.size(); // offset lag
      const isCopyUnderWay = reader.boolean();
      if (!isCopyUnderWay) replicas.push(replica);
    });
  });
  const totalBytes = hasVolumeSizes ? reader.size() : -1;
  const usableBytes = hasVolumeSizes ? reader.size() : -1;
  return { errorCode, replicas, totalBytes, usableBytes };
}

type Directory = ReturnType<typeof readDirectory>;

/** Kafka names no volume, so directories of one size and about the same free space count once. */
function distinctVolumes(directories: Directory[]): Directory[] {
  const sameVolume = (a: Directory, b: Directory) =>
    a.totalBytes === b.totalBytes && Math.abs(a.usableBytes - b.usableBytes) < 2 ** 20;
  return directories.filter((a, index) => directories.findIndex((b) => sameVolume(a, b)) === index);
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
  const volumes = distinctVolumes(directories);
  const sum = (field: 'totalBytes' | 'usableBytes') =>
    directories.some((directory) => directory.errorCode || directory[field] < 0)
      ? null
      : volumes.reduce((total, volume) => total + volume[field], 0);
  return {
    totalBytes: sum('totalBytes'),
    usableBytes: sum('usableBytes'),
    replicas: ([] as LogDirs['replicas']).concat(...directories.map(({ replicas }) => replicas)),
  };
}
