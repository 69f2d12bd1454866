import type { BrokerView, RuleContext } from './rule';
import { brokerSetting } from './wording';

const DEFAULT_HANDLER_THREADS = 8;

/** How many handler threads are occupied on average, working or waiting. */
export function busyHandlers({ id, now }: BrokerView, context: RuleContext): number | null {
  const { handlerIdle } = now.signals;
  const threads = Number(brokerSetting(context, id, 'num.io.threads') ?? DEFAULT_HANDLER_THREADS);
  return handlerIdle === null ? null : Math.max(0, 1 - handlerIdle) * threads;
}

/** The process as a whole uses far less CPU than its occupied handlers alone would. */
export const isMostlyWaiting = (cpuCores: number | null, busyThreads: number): boolean | null =>
  cpuCores === null ? null : cpuCores < busyThreads / 4;
