import { z } from 'zod';
import { brokerColumns } from '@/app/clusters/[name]/brokers/broker-columns';
import { loadBrokers } from '@/lib/queries/brokers';
import { defineListRoute } from '@/app/api/_lib/define-list-route';
import { measured } from '@/app/api/_lib/schemas';

export const GET = defineListRoute({
  summary: 'Brokers, with means and counts over the range; idle is a fraction',
  name: 'brokers',
  item: z.object({
    id: z.int(),
    up: z
      .boolean()
      .nullable()
      .describe('At the last poll in the range; null if that cannot be told.'),
    host: z.string().nullable(),
    rack: z.string().nullable(),
    handlerIdle: measured,
    lowestHandlerIdle: measured,
    networkIdle: measured,
    lowestNetworkIdle: measured,
    bytesInPerSec: measured,
    bytesOutPerSec: measured,
    peakProduceP99Ms: measured,
    isrShrinks: measured,
    isrExpands: measured,
    dialect: z.string().nullable(),
    failure: z.string().nullable().describe('Why its metrics could not be read.'),
    peakDiskShare: measured.describe('Of its fullest volume.'),
    fullestVolume: z.string().nullable().describe('A log directory on that volume.'),
    uptimeSeconds: measured.describe('This and the next two are as of the last poll in the range.'),
    leaders: measured.describe('The partitions that it leads.'),
    outOfSyncReplicas: measured.describe('Its own replicas that are outside their ISR.'),
  }),
  load: async (scope) => ({ rows: await loadBrokers(scope), columns: brokerColumns(scope) }),
});
