import { refusal } from '../protocol/error-codes';
import type { Sender } from '../protocol/request';

/** A group that only stores offsets has no protocol. Connect, share and streams groups have others. */
const CONSUMER_PROTOCOLS = ['consumer', ''];

/** The consumer groups that this broker coordinates. */
export const listGroups = (coordinator: Sender): Promise<string[]> =>
  coordinator.send({
    api: 'ListGroups',
    version: 2,
    write: () => undefined,
    read(reader) {
      reader.int32(); // throttle time
      const errorCode = reader.int16();
      if (errorCode) throw refusal(errorCode, 'consumer groups', 'Describe on groups');
      return reader
        .structs(() => ({ groupId: reader.string(), protocol: reader.string() }))
        .filter(({ protocol }) => CONSUMER_PROTOCOLS.includes(protocol))
        .map(({ groupId }) => groupId);
    },
  });
