import { DISK_FULL, IO_ERROR, sqlError } from '../sql-state';

const ERROR_RESPONSE = 'E'.charCodeAt(0);

/** The error in a reply after which a server would have ended. PGlite goes on, in a broken state. */
export function fatalErrorIn(reply: Uint8Array): Error | null {
  const bytes = Buffer.from(reply.buffer, reply.byteOffset, reply.length);
  for (let start = 0, end; start + 5 <= bytes.length; start = end) {
    end = start + 1 + bytes.readUInt32BE(start + 1);
    if (bytes[start] !== ERROR_RESPONSE) continue;
    const fields = bytes.toString('utf8', start + 5, end).split('\0');
    const field = (type: string) => fields.find((text) => text.startsWith(type))?.slice(1) ?? '';
    if (!['FATAL', 'PANIC'].includes(field('V'))) continue;
    // Some, such as a limit on file size, come as internal errors, which no one would try again.
    return sqlError(field('C') === DISK_FULL ? DISK_FULL : IO_ERROR, field('M'));
  }
  return null;
}
