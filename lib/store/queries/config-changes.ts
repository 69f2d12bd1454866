import type { ConfigChange } from '@/lib/model/samples';
import type { TimeRange } from '@/lib/model/time-range';
import type { PrismaClient } from '../generated/client';
import { documentsOf } from '../stored-forms';

export async function configChanges(
  prisma: PrismaClient,
  clusterId: number,
  range: TimeRange,
): Promise<ConfigChange[]> {
  const rows = await prisma.configChange.findMany({
    select: { document: true },
    where: { clusterId, at: { gte: Math.ceil(range.from), lte: Math.floor(range.to) } },
    orderBy: [{ at: 'asc' }, { id: 'asc' }],
  });
  return documentsOf(rows);
}
