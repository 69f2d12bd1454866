import type { Request } from '../protocol/request';

/** Asks for no mechanism, which makes a listener name those it has: none, if it has no SASL. */
export const saslMechanismsRequest: Request<string[]> = {
  api: 'SaslHandshake',
  version: 1,
  write: (writer) => writer.string(''),
  read(reader) {
    reader.int16(); // error code
    return reader.values(reader.string);
  },
};
