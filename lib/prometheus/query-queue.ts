import { MINUTE_MS, SECOND_MS } from '@/lib/model/time-range';
import type { PrometheusError } from './prometheus-error';

const FIRST_BACK_OFF_MS = SECOND_MS;
const LONGEST_BACK_OFF_MS = 30 * SECOND_MS;
const LONGEST_RETRY_AFTER_MS = 15 * MINUTE_MS;

/** The wait after a failure that follows this many others. */
export const backOffMs = (failures: number): number =>
  Math.min(FIRST_BACK_OFF_MS * 2 ** failures, LONGEST_BACK_OFF_MS);

export type Priority = 'live' | 'history';

/** Lets one query at a time reach a server, those of live polls first, and keeps its back-off. */
export class QueryQueue {
  private readonly waiting: Record<Priority, (() => void)[]> = { live: [], history: [] };
  private isBusy = false;
  private failures = 0;
  private rest: { untilMs: number; cause: PrometheusError } | null = null;

  async run<T>(priority: Priority, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    if (this.isBusy) await this.turn(this.waiting[priority], signal);
    this.isBusy = true;
    try {
      return await work();
    } finally {
      const next = this.waiting.live.shift() ?? this.waiting.history.shift();
      if (next) next();
      else this.isBusy = false;
    }
  }

  /** How much longer the server is to be left alone, and why. */
  backOff(): { ms: number; cause: PrometheusError } | null {
    const ms = (this.rest?.untilMs ?? 0) - performance.now();
    return this.rest && ms > 0 ? { ms, cause: this.rest.cause } : null;
  }

  noteFailure(cause: PrometheusError, retryAfterMs = 0): void {
    const ownMs = backOffMs(this.failures++);
    const ms = Math.max(ownMs, Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS));
    this.rest = { untilMs: performance.now() + ms, cause };
  }

  noteSuccess(): void {
    [this.failures, this.rest] = [0, null];
  }

  private turn(line: (() => void)[], signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = () => {
        line.splice(line.indexOf(begin), 1);
        reject(signal.reason as Error);
      };
      const begin = () => {
        signal.removeEventListener('abort', leave);
        resolve();
      };
      signal.addEventListener('abort', leave, { once: true });
      line.push(begin);
    });
  }
}

const queues = new Map<string, QueryQueue>();

/** All clusters that are read from one address share its queue. */
export function queueOf(url: string): QueryQueue {
  const queue = queues.get(url) ?? new QueryQueue();
  queues.set(url, queue);
  return queue;
}
