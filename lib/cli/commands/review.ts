import type { ReviewRequest } from '@/lib/config/review-request';
import { askServerForFile, clusterNames } from '../api-client';
import { print } from '../terminal';

const MEDIA_TYPES = { markdown: 'text/markdown', csv: 'text/csv', json: 'application/json' };

/** Without a name, several clusters get one review. */
export async function review(request: ReviewRequest): Promise<number> {
  const { format, query } = request;
  const [first = '', ...others] = await clusterNames(request);
  const route = others.length > 0 ? 'capacity' : `clusters/${encodeURIComponent(first)}/capacity`;
  const path = `${route}?${query.toString()}`;
  const text = await askServerForFile(request, path, MEDIA_TYPES[format], 1 + others.length);
  print(text.replaceAll('\r\n', '\n').trimEnd());
  return 0;
}
