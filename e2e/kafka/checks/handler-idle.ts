import { expect, test } from 'vitest';
import { saturateHandlers } from '@/e2e/lab/faults/overload';
import type { Lab } from '@/e2e/lab/lab';
import type { PollBatch } from '@/lib/model/poll-batch';
import { settingsFor, whilePolling } from '../support/reading';

const idleOf = ({ nodes }: PollBatch) => nodes[0]?.signals.handlerIdle ?? NaN;

/** On a combined node, Kafka's own meter reads 1 (before 4.2) or 0.5 (since) for a full broker. */
export function checkHandlerIdle(lab: () => Lab): void {
  test('handler idle is near 1 at rest, and near 0 when the handlers are full', () =>
    whilePolling(settingsFor(lab()), async (nextPoll) => {
      const atRest = await nextPoll('idle handlers', (poll) => idleOf(poll) > 0.85 && poll);
      expect(atRest && idleOf(atRest)).toBeLessThanOrEqual(1);

      const fault = await saturateHandlers(lab());
      await nextPoll('full handlers', (poll) => idleOf(poll) < 0.25);
      await nextPoll('the finding', ({ judgement }) =>
        judgement.findings.some(({ kind }) => kind === 'handler-saturated'),
      );
      await fault.stop();
    }));
}
