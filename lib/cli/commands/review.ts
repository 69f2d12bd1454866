import type { ReviewRequest } from '@/lib/config/review-request';
import { InputError } from '@/lib/model/input-error';
import { formatList } from '@/lib/model/units';
import { askServerForFile, clusterNames } from '../api-client';
import { print } from '../terminal';

const MEDIA_TYPES = { markdown: 'text/markdown', csv: 'text/csv', json: 'application/json' };

export async function review(request: ReviewRequest): Promise<number> {
  const { format, query } = request;
  const clusters = await clusterNames(request);
  if (clusters.length > 1 && format !== 'markdown') {
    const names = formatList(clusters);
    throw new InputError('usage', `--format ${format} takes one cluster. Give --name: ${names}.`);
  }
  const texts = [];
  for (const cluster of clusters) {
    const path = `clusters/${encodeURIComponent(cluster)}/capacity?${query.toString()}`;
    const text = await askServerForFile(request, path, MEDIA_TYPES[format]);
    texts.push(text.replaceAll('\r\n', '\n').trimEnd());
  }
  print(texts.join('\n\n'));
  return 0;
}
