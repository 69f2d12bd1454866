import { isDenied } from '../protocol/error-codes';
import type { Sender } from '../protocol/request';

/** Asked for by name, a topic that the ACLs hide gets an error, whether or not it exists. */
export const deniedTopics = (broker: Sender, topics: string[]): Promise<string[]> =>
  broker.send({
    api: 'Metadata',
    version: 4,
    write(writer) {
      writer.structs(topics, writer.string);
      writer.boolean(false); // allow auto topic creation
    },
    read(reader) {
      const ids = () => reader.values(reader.int32);
      reader.int32(); // throttle time
      reader.structs(() => [reader.int32(), reader.string(), reader.int32(), reader.string()]); // brokers
      reader.nullableString(); // cluster id
      reader.int32(); // controller id
      return reader
        .structs(() => {
          const answer = { errorCode: reader.int16(), topic: reader.string() };
          reader.boolean(); // is internal
          reader.structs(() => [reader.int16(), reader.int32(), reader.int32(), ids(), ids()]); // partitions
          return answer;
        })
        .filter(({ errorCode }) => isDenied(errorCode))
        .map(({ topic }) => topic);
    },
  });
