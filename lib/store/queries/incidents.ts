import type { Incident } from '@/lib/model/finding';
import type { TimeRange } from '@/lib/model/time-range';
import type { PrismaClient } from '../generated/client';
import { documentsOf } from '../stored-forms';

export async function incidents(
  prisma: PrismaClient,
  clusterId: number,
  range: TimeRange,
): Promise<Incident[]> {
  const rows = await prisma.incident.findMany({
    select: { document: true },
    where: {
      clusterId,
      openedAt: { lte: Math.floor(range.to) },
      OR: [{ closedAt: null }, { closedAt: { gte: Math.ceil(range.from) } }],
    },
    orderBy: [{ openedAt: 'desc' }, { id: 'asc' }],
  });
  return documentsOf(rows);
}
