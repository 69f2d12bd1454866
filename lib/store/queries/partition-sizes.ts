import type { Values } from '@/lib/model/history';
import type { PrismaClient } from '../generated/client';
import { toStoredText } from '../stored-forms';

export async function partitionSizes(
  prisma: PrismaClient,
  clusterId: number,
  topic: string,
): Promise<Values> {
  const row = await prisma.partitionSizes.findUnique({
    where: { clusterId_topic: { clusterId, topic: toStoredText(topic) } },
  });
  return row ? (JSON.parse(row.document) as Values) : [];
}
