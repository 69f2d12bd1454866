import { z } from 'zod';
import { measured, owningTeam } from '@/app/api/_lib/schemas';
import { OUTCOMES } from '@/lib/analysis/capacity/failover/failover';
import { OUTLOOKS } from '@/lib/analysis/capacity/forecast/forecast';
import { RESOURCES } from '@/lib/analysis/capacity/resources';
import { ACTION_KINDS, ACTION_STATUSES } from '@/lib/analysis/capacity/review';
import {
  advice,
  evidence,
  findingKind,
  isoTime,
  severity,
  subject,
  words,
} from '@/lib/answer/reply-schemas';
import { QUOTA_TYPES } from '@/lib/model/quota';

const range = z.object({ from: isoTime, to: isoTime });
const resource = z.enum(RESOURCES);
const client = {
  clientId: z.string().nullable(),
  user: z.string().nullable(),
  quotaType: z.enum(QUOTA_TYPES),
};
const growth = { thisWeek: z.number().describe('Mean bytes a second.'), lastWeek: z.number() };
const need = z.object({
  brokers: z.int(),
  limitedBy: z.enum([...RESOURCES, 'copies']),
  working: z
    .object({ used: z.number(), growth: z.number(), limit: z.number(), spare: z.int() })
    .nullable()
    .describe('`brokers` is `(used + growth) / limit`, rounded up, plus `spare`.'),
});
const affected = z.object({ count: z.int(), topics: z.array(z.string()) });

const volume = z.string().nullable().describe('A log directory on the volume.');

const peaks = z.object({
  peakBytesInPerSec: measured.describe('From clients.'),
  peakBytesOutPerSec: measured.describe('To clients.'),
  peakBytesInWithReplicationPerSec: measured,
  peakBytesOutWithReplicationPerSec: measured,
  minHandlerIdle: measured,
  minNetworkIdle: measured,
  peakCpuShare: measured,
  diskUsedBytes: measured.describe('Over all volumes.'),
  diskTotalBytes: measured,
  peakDiskShare: measured.describe('Of the fullest volume.'),
  fullestVolume: volume,
  replicas: measured,
  leaders: measured,
});

export const forecast = z.object({
  resource,
  broker: z.int(),
  volume,
  outlook: z.enum(OUTLOOKS),
  daysLeft: measured.describe('From `asOf`. Null without a date; `outlook` says why.'),
  earliestDays: measured,
  latestDays: measured,
  current: z.number(),
  inQuarter: measured.describe('`current` and what its trend adds in 90 days.'),
  limit: measured,
});

const load = z.object({
  clientBytesIn: measured,
  'bytes-in': measured,
  'bytes-out': measured,
  handlers: measured,
  'network-threads': measured,
  cpu: measured,
});

const loss = z.object({
  rack: z.string().nullable(),
  lost: z.array(z.int()),
  outcome: z.enum(OUTCOMES),
  offline: affected,
  underMinIsr: affected,
  heirs: z
    .array(z.object({ id: z.int(), leadersGained: z.int(), before: load, after: load }))
    .describe('The brokers that take over leadership.'),
  unknown: words.nullable().describe('What could not be checked.'),
});

const diskShare = {
  team: owningTeam,
  bytes: measured,
  growthBytes: measured,
  writtenBytesPerDay: measured,
};

export const action = z.object({
  kind: z.enum(ACTION_KINDS),
  severity,
  subject,
  summary: words,
  evidence: z.array(evidence),
  advice: z.array(advice),
  status: z.enum(ACTION_STATUSES).describe('Since last week. `unknown` where that cannot be told.'),
  statusNote: words.describe('What shows that, or why it cannot be told.'),
  team: z.string().nullable().describe('Whose it is. Null for the operators’.'),
  owner: z.string().describe('That team, or `operators`.'),
  filledBy: z
    .object({
      topics: z.array(z.object({ topic: z.string(), ...diskShare })),
      teams: z.array(z.object(diskShare)),
      growthMs: measured.describe('The time in which `growthBytes` were gained.'),
    })
    .optional()
    .describe('Of a disk: what lies on that volume, the largest first.'),
});

export const reviewReply = z.object({
  summary: words,
  week: range,
  asOf: isoTime,
  zone: z.string(),
  simulated: z.boolean(),
  actions: z.array(action),
  earlierActions: z
    .array(action)
    .describe('Those of last week that are not among `actions`, in last week’s words.'),
  sinceLastWeek: z.string(),
  blindSpots: z.array(words),
  brokers: z.array(
    z.object({ id: z.int(), rack: z.string().nullable(), ...peaks.shape, lastWeek: peaks }),
  ),
  forecasts: z.array(forecast),
  peak: z.object({ range, clientBytesPerSec: z.number() }).nullable(),
  losses: z.array(loss),
  sizes: z.array(z.object({ growthPercent: z.number(), ...need.shape })),
  quarter: need.nullable().describe('The brokers needed in 90 days, on present trends.'),
  pressedClients: z.array(
    z.object({
      ...client,
      throttledSeconds: measured,
      peakUsage: measured,
      quota: measured,
      proposal: z.object({ value: z.number(), reason: words }).nullable(),
      expected: z.boolean(),
    }),
  ),
  growing: z
    .object({
      clients: z.array(z.object({ ...client, ...growth })).nullable(),
      topics: z.array(z.object({ topic: z.string(), ...growth })).nullable(),
    })
    .nullable(),
  incidents: z.array(
    z.object({
      id: z.string(),
      kind: findingKind,
      severity,
      subject,
      summary: words,
      openedAt: isoTime,
      closedAt: isoTime.nullable(),
    }),
  ),
  replication: z.object({
    watchedMs: z.number(),
    underReplicatedMs: measured,
    underMinIsrMs: measured,
  }),
  heatMaps: z.array(
    z.object({
      title: words,
      cells: z.array(z.array(measured)).describe('By weekday from Monday, then by hour in `zone`.'),
    }),
  ),
});
