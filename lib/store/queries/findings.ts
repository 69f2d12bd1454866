import type { Finding } from '@/lib/model/finding';
import type { TimeRange } from '@/lib/model/time-range';
import type { PrismaClient } from '../generated/client';
import { documentsOf } from '../stored-forms';

export async function findings(
  prisma: PrismaClient,
  clusterId: number,
  range: TimeRange,
): Promise<Finding[]> {
  const rows = await prisma.finding.findMany({
    select: { document: true },
    where: {
      clusterId,
      since: { lte: Math.floor(range.to) },
      OR: [{ until: null }, { until: { gte: Math.ceil(range.from) } }],
    },
    orderBy: [{ since: 'asc' }, { id: 'asc' }],
  });
  return documentsOf(rows);
}
