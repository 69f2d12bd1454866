import type { Finding, Incident, Judgement } from '@/lib/model/finding';
import type { Mark } from '@/lib/model/samples';
import type { TimeRange } from '@/lib/model/time-range';
import type { Words } from '@/lib/model/words';
import { findingInSentences } from '@/lib/store/first-release';
import { named } from '@/lib/text/named';
import { capital, say } from '@/lib/text/words';
import type { Story } from './story';

type Trouble = Pick<Finding, 'kind' | 'subject' | 'quotaType'> & {
  broker: number;
  summary: Words;
};

function findingOf({ from, to }: TimeRange, { broker, summary, ...trouble }: Trouble): Finding {
  const id = `simulated-${trouble.kind}-${from}`;
  return findingInSentences({
    ...trouble,
    id,
    key: id,
    severity: 'warning',
    reach: { brokers: [broker], topics: null },
    summary: say`${summary} (simulated).`,
    pastSummary: say`${summary} (simulated).`,
    evidence: [{ label: 'Source', observed: 'The demo’s simulated history' }],
    advice: [
      {
        text: 'The demo’s latest incidents are recordings, with real evidence and advice.',
      },
    ],
    since: from,
    lastHeldAt: to,
    until: to,
    expected: false,
    causeId: null,
    incidentId: id,
  });
}

const incidentOf = ({
  id,
  key,
  kind,
  severity,
  subject,
  since,
  lastHeldAt,
  spells,
}: Finding): Incident[] =>
  spells.map(({ worst }) => ({
    ...{ id, key, kind, severity, subject, lastHeldAt, worst },
    lead: worst,
    holdsUntil: lastHeldAt,
    openedAt: since,
    unseenMs: 0,
    endSeen: true,
    closedAt: lastHeldAt,
  }));

export function judgementOf(story: Story, intervalMs: number): Judgement {
  const { crash, restarts, sale, nightJob } = story;
  const outOfSync = (absence: Story['crash'], why: string) =>
    findingOf(absence, {
      kind: 'under-replicated',
      broker: absence.broker,
      subject: { broker: absence.broker },
      summary: say`${capital(named.broker(absence.broker))} was out of sync ${why}, leaving 2 of 3 copies`,
    });
  const troubles = [
    outOfSync(crash, 'after a crash'),
    findingOf(sale, {
      kind: 'client-throttled',
      broker: 2,
      subject: { clientId: 'storefront' },
      quotaType: 'produce',
      summary: say`${capital(named.client({ clientId: 'storefront' }))} was throttled during a sale`,
    }),
    findingOf(nightJob, {
      kind: 'handler-saturated',
      broker: nightJob.broker,
      subject: { broker: nightJob.broker, clientId: 'inventory-sync' },
      summary: say`A full sync by ${named.client({ clientId: 'inventory-sync' })} saturated the request handlers of ${named.broker(nightJob.broker)}`,
    }),
    ...restarts.map((restart) => outOfSync(restart, 'during an upgrade')),
  ];
  const summary =
    'This part of the demo is simulated, for the capacity review. No check ran on it.';
  return {
    findings: troubles,
    measurements: [],
    failures: [],
    incidents: troubles.flatMap(incidentOf),
    coverage: {
      since: story.from,
      until: story.to,
      intervalMs,
      made: [{ kind: 'under-replicated', brokers: [] }],
      blindSpots: [{ kind: 'coverage', summary, brokers: [], essential: true }],
      throttlingRuledOut: false,
    },
  };
}

export const marksOf = ({ restarts, crash, reassignment }: Story): Mark[] => [
  {
    at: reassignment.from,
    kind: 'reassignment',
    began: true,
    summary: say`A reassignment of ${named.topic('orders')} began.`,
  },
  {
    at: reassignment.to,
    kind: 'reassignment',
    summary: say`A reassignment of ${named.topic('orders')} ended.`,
  },
  ...[...restarts, crash].flatMap(({ broker, from, to }): Mark[] => [
    {
      at: from,
      kind: 'broker-left',
      broker,
      summary: say`${capital(named.broker(broker))} left the cluster.`,
    },
    {
      at: to,
      kind: 'broker-joined',
      broker,
      summary: say`${capital(named.broker(broker))} joined the cluster.`,
    },
  ]),
];
