import type { QuotaChange } from '@/lib/model/quota';
import type { TimeRange } from '@/lib/model/time-range';
import type { PrismaClient } from '../generated/client';
import { documentsOf } from '../stored-forms';

export async function quotaChanges(
  prisma: PrismaClient,
  clusterId: number,
  range: TimeRange,
): Promise<QuotaChange[]> {
  const rows = await prisma.quotaChange.findMany({
    select: { document: true },
    where: { clusterId, at: { gte: Math.ceil(range.from), lte: Math.floor(range.to) } },
    orderBy: [{ at: 'asc' }, { quotaId: 'asc' }],
  });
  return documentsOf(rows);
}
