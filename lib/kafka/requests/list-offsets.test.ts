import { expect, test } from 'vitest';
import { Reader } from '../protocol/reader';
import { encode, int16 } from '../testing/fake-broker';
import { listOffsets } from './list-offsets';

const [NOT_LEADER, EARLIEST] = [6, -2];

test('offsets find their partitions in any order, and one that has moved is left out', async () => {
  const leader = {
    async send({ write, read }) {
      const request = new Reader(encode(write));
      request.int32(); // replica
      const isCommitted = request.int8();
      const asked = request.structs(() => ({
        topic: request.string(),
        partitions: request.structs(() => [request.int32(), request.size()]),
      }));
      const reply = encode((writer) => {
        writer.int32(0);
        writer.structs(asked.toReversed(), ({ topic, partitions }) => {
          writer.string(topic);
          writer.structs(partitions.toReversed(), ([partition, time]) => {
            writer.int32(partition);
            int16(writer, partition === 1 ? NOT_LEADER : 0);
            writer.int64(-1);
            writer.int64(time === EARLIEST ? partition : 2 ** 40 + partition - isCommitted);
          });
        });
      });
      return read(new Reader(reply));
    },
  };
  const led = [0, 1, 2, 3].map((partition) => ({ topic: partition < 3 ? 'a' : 'é', partition }));
  expect(await listOffsets(leader, led)).toEqual(
    led.toSpliced(1, 1).map((id) => ({
      ...id,
      startOffset: `${id.partition}`,
      endOffset: `${2 ** 40 + id.partition}`,
      stableOffset: `${2 ** 40 + id.partition - 1}`,
    })),
  );
});
