import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Logger } from '@/lib/model/logger';
import { formatDuration } from '@/lib/model/units';
import { QUERY_CUT_OFF } from '../sql-state';
import { createQueue } from './queue';

type Request = { type: 'reset' | 'close' } | { type: 'protocol'; messages: Uint8Array[] };

export interface Engine {
  ask(request: Request): Promise<Uint8Array>;
  close(): Promise<void>;
}

/** PGlite in a worker. It ignores `statement_timeout`, so past the deadline it is ended and reopened. */
export function createEngine(pgDir: string, deadlineMs: number, logger: Logger): Engine {
  const inTurn = createQueue();
  let running: Worker | null = null;

  async function start(): Promise<Worker> {
    const worker = new Worker(new URL('./pglite-worker.js', import.meta.url), {
      workerData: { pgDir },
      execArgv: [],
    });
    await once(worker, 'message');
    return worker;
  }

  async function ask(request: Request): Promise<Uint8Array> {
    const worker = (running ??= await start());
    const signal = AbortSignal.timeout(deadlineMs);
    try {
      worker.postMessage(request);
      const [reply] = (await once(worker, 'message', { signal })) as [Uint8Array];
      return reply;
    } catch (error) {
      running = null;
      await worker.terminate();
      const failure = signal.aborted
        ? Object.assign(new Error(`A query was cut off after ${formatDuration(deadlineMs)}.`), {
            code: QUERY_CUT_OFF,
          })
        : error;
      logger.warn('Reopening the embedded database', { cause: String(failure) });
      throw failure;
    }
  }

  return {
    ask: (request) => inTurn(() => ask(request)),
    close: () =>
      inTurn(async () => {
        if (!running) return;
        await ask({ type: 'close' });
        await running.terminate();
        running = null;
      }),
  };
}
