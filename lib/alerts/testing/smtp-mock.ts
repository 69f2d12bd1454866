import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { simpleParser, type ParsedMail } from 'mailparser';
import { SMTPServer, type SMTPServerOptions } from 'smtp-server';
import { onTestFinished } from 'vitest';

/** A mail server on loopback, for the length of one test. It has no TLS unless `options` give it. */
export async function smtpMock(options: SMTPServerOptions = {}) {
  const received: { mail: ParsedMail; to: string[]; secure: boolean }[] = [];
  const server = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    disabledCommands: ['STARTTLS'],
    closeTimeout: 1,
    onData(stream, { envelope, secure }, done) {
      void simpleParser(stream).then((mail) => {
        received.push({ mail, to: envelope.rcptTo.map(({ address }) => address), secure });
        done();
      });
    },
    ...options,
  }).on('error', () => undefined);
  const listener = server.listen(0, '127.0.0.1');
  await once(listener, 'listening');
  onTestFinished(() => new Promise<void>((closed) => server.close(closed)));
  return { port: (listener.address() as AddressInfo).port, received };
}
