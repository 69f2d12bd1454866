import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AlertMessage } from '@/lib/model/alert';
import type { AlertRoute } from '@/lib/model/alert-route';
import { formatDuration } from '@/lib/model/units';
import { send, SPACING_MS } from './services/send';

function trialOf({ name, leastSeverity, afterMs }: AlertRoute, at: number): AlertMessage {
  return {
    step: 'firing',
    cluster: 'trial',
    key: `trial-${randomBytes(6).toString('hex')}`,
    path: '/',
    at,
    verdict: 'unknown',
    verdictSummary: 'No cluster was judged.',
    finding: {
      kind: 'trial',
      severity: leastSeverity,
      subject: {},
      since: at,
      until: null,
      summary: 'This is a test from Brakelight. Nothing needs doing.',
      evidence: [
        { label: 'Route', observed: name },
        { label: 'Its wait', observed: formatDuration(afterMs) },
      ],
      advice: [{ text: 'Check that the link opens Brakelight. If it does not, set publicUrl.' }],
    },
    effects: [],
  };
}

/** Sends an alert and its resolution, so that nothing stays open. Gives what went wrong, or null. */
export async function sendTrial(route: AlertRoute, publicUrl: string): Promise<string | null> {
  const { destination } = route;
  const alert = trialOf(route, Date.now());
  const fired = await send(destination, alert, { publicUrl });
  if (fired.outcome !== 'sent') return fired.problem;
  await sleep(SPACING_MS[destination.type]);
  const finding = { ...alert.finding, until: Date.now() };
  const resolved = await send(destination, { ...alert, step: 'resolved', finding }, { publicUrl });
  if (resolved.outcome === 'sent') return fired.problem;
  return `The alert was taken, but not its resolution. ${resolved.problem}`;
}
