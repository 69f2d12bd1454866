import type { AlertFinding, AlertMessage } from '@/lib/model/alert';
import type { AlertRoute } from '@/lib/model/alert-route';
import { T0 } from '@/lib/store/testing/batches';

export const webhookRoute = (url: string, parts: Partial<AlertRoute> = {}): AlertRoute => ({
  name: 'hook',
  destination: { type: 'webhook', url, headers: {} },
  clusters: null,
  kinds: null,
  clients: null,
  teams: null,
  leastSeverity: 'warning',
  afterMs: 0,
  review: null,
  ...parts,
});

export const alertMessage = (
  parts: Partial<AlertMessage> = {},
  finding: Partial<AlertFinding> = {},
): AlertMessage => ({
  step: 'firing',
  cluster: 'prod',
  key: 'i1',
  path: '/clusters/prod/incidents/i1',
  at: T0,
  verdict: 'throttled',
  verdictSummary: 'Kafka is throttling, not slow.',
  finding: {
    kind: 'client-throttled',
    severity: 'warning',
    subject: { clientId: 'checkout' },
    since: T0,
    until: null,
    summary: 'checkout is throttled.',
    evidence: [{ label: 'Throttle time', observed: '250 ms', threshold: 'any' }],
    advice: [{ text: 'Raise its quota.' }],
    ...finding,
  },
  effects: [],
  ...parts,
});
