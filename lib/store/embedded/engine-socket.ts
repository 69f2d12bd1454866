import { Duplex } from 'node:stream';
import type { Engine } from './engine';

const TERMINATE = 'X'.charCodeAt(0);

/** Stands in for `pg`'s socket, so that the database listens nowhere. `pg` writes whole messages. */
export class EngineSocket extends Duplex {
  constructor(private readonly engine: Engine) {
    super();
  }

  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}

  /** All connections share PGlite's one session, so what the last one left open is rolled back. */
  connect(): void {
    this.engine.ask({ type: 'reset' }).then(
      () => this.emit('connect'),
      (error: Error) => this.destroy(error),
    );
  }

  override _read(): void {}

  override _writev(chunks: { chunk: Buffer }[], done: (error?: Error) => void): void {
    // Copied, because posting a view would clone the whole buffer behind it.
    const messages = chunks
      .filter(({ chunk }) => chunk[0] !== TERMINATE)
      .map(({ chunk }) => new Uint8Array(chunk));
    if (messages.length === 0) return done();
    this.engine.ask({ type: 'protocol', messages }).then((reply) => {
      if (reply.length > 0) this.push(reply);
      done();
    }, done);
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }
}
