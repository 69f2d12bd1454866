import type { ReplicaSize } from '@/lib/model/admin-snapshot';

/**
 * A broker's replicas, in columns. They are kept until the round has ended and a poll takes it, and
 * as objects they would be the most that the garbage collector has to move.
 */
export class ReplicaSizes implements Iterable<ReplicaSize> {
  private readonly topics: string[] = [];
  private readonly partitions: number[] = [];
  private readonly sizesBytes: number[] = [];

  static of(lists: Iterable<ReplicaSize>[]): Iterable<ReplicaSize> {
    if (lists.length === 1 && lists[0]) return lists[0];
    const all = new ReplicaSizes();
    for (const list of lists)
      for (const { topic, partition, sizeBytes } of list) all.add(topic, partition, sizeBytes);
    return all;
  }

  add(topic: string, partition: number, sizeBytes: number): void {
    this.topics.push(topic);
    this.partitions.push(partition);
    this.sizesBytes.push(sizeBytes);
  }

  *[Symbol.iterator](): Iterator<ReplicaSize> {
    for (let index = 0; index < this.topics.length; index++) {
      yield {
        topic: this.topics[index] as string,
        partition: this.partitions[index] as number,
        sizeBytes: this.sizesBytes[index] as number,
      };
    }
  }

  /** A recording has them as an array. */
  toJSON(): ReplicaSize[] {
    return [...this];
  }
}
