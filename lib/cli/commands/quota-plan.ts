import type { QuotaPlanRequest } from '@/lib/config/quota-plan-request';
import { InputError } from '@/lib/model/input-error';
import { formatList } from '@/lib/model/units';
import { askServerForFile, clusterNames } from '../api-client';
import { print } from '../terminal';

export async function quotaPlan(request: QuotaPlanRequest): Promise<number> {
  const { query } = request;
  const clusters = await clusterNames(request);
  const [cluster = '', another] = clusters;
  // Two clusters' plans in one file would both be applied to the same one.
  if (another) {
    throw new InputError(
      'usage',
      `A plan is for one cluster. Give --name: ${formatList(clusters)}.`,
    );
  }
  const path = `clusters/${encodeURIComponent(cluster)}/quotas/plan?${query.toString()}`;
  const mediaType = query.get('format') === 'json' ? 'application/json' : 'text/plain';
  print((await askServerForFile(request, path, mediaType)).trimEnd());
  return 0;
}
