import { expect, it } from 'vitest';
import { MIB, quota } from '@/lib/analysis/quotas/testing/quota-builders';
import { createPipeline } from '@/lib/collector/pipeline';
import { pollAt, admin } from '@/lib/collector/testing/polls';
import { DEFAULT_LIMITS } from '@/lib/model/cluster-settings';
import { DIAGNOSIS } from '@/lib/store/testing/both-databases';
import { storedRangeOf } from '@/lib/diagnosis/testing/from-batches';
import { client, watch } from '@/lib/diagnosis/testing/watch';
import { webhookRoute } from '../testing/builders';
import { incidentMessage } from './incident-message';
import { viewOf } from './route-view';

function messageOf(cluster, step, isIt, clients = null) {
  const incident = cluster.incidents().find(isIt);
  const members = cluster.findings().filter(({ incidentId }) => incidentId === incident.id);
  const read = async (range) => storedRangeOf(cluster.batches, range);
  const latest = { cluster: 'prod', at: cluster.now(), coverage: [], teams: [], read };
  return incidentMessage(step, incident, members, latest, viewOf([webhookRoute('', { clients })]));
}

const sending = (checkout, billing, more = {}) => ({
  1: {
    clients: [
      client('checkout-1', checkout),
      client('MARKED', { user: 'MARKED-user', ...billing }),
    ],
    ...more,
  },
});
const USUAL = {
  quotas: [quota({ clientId: null }, MIB)],
  ...sending({ usage: 10 }, { usage: 10 }),
};
const ofCheckout = ({ subject }) => subject.clientId === 'checkout-1';

it.each([
  ['is throttled for longer', sending({ throttleMs: 40 }, { throttleMs: 9000 })],
  [
    'saturates the broker',
    sending(
      { throttleMs: 40, usage: 10 },
      { usage: 9e6 },
      { handlerIdle: 0.05, bytesInPerSec: 9e6 },
    ),
  ],
  [
    'is the second heaviest',
    sending({ usage: 9e6 }, { usage: 1e6 }, { handlerIdle: 0.05, bytesInPerSec: 9e6 }),
  ],
])('a route for some clients does not hear of another that %s', async (_, state) => {
  const cluster = watch(USUAL).poll(4, state);
  const sentTo = async (clients) =>
    JSON.stringify(
      await Promise.all(
        ['firing', 'resolved'].map((step) => messageOf(cluster, step, ofCheckout, clients)),
      ),
    );
  expect(await sentTo(null)).toContain('MARKED');
  expect(await sentTo(['checkout-*'])).toContain('checkout-1');
  expect(await sentTo(['checkout-*'])).not.toContain('MARKED');
});

it('says that a quota edit began it, with the command that takes it back', async () => {
  const lowered = {
    quotas: [quota({ clientId: null }, 30_000)],
    ...sending({ throttleMs: 40 }, {}),
  };
  const { finding } = await messageOf(watch(USUAL).poll(4, lowered), 'firing', ofCheckout);
  expect(finding.summary).toContain('was lowered from 1 MiB/s to 29.3 KiB/s');
  expect(finding.advice[0].command).toMatch(
    /--entity-default --add-config producer_byte_rate=1048576$/,
  );
});

it('the same trouble at the same time has another id in another cluster, and the same on another collector', () => {
  const idIn = (name) =>
    createPipeline(DIAGNOSIS, DEFAULT_LIMITS, null, name).process(pollAt(0, { admin: admin({}) }))
      .judgement.findings[0].id;
  expect(idIn('prod')).toBe(idIn('prod'));
  expect(idIn('prod')).not.toBe(idIn('staging'));
});
