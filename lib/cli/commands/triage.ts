import type { TriageRequest } from '@/lib/config/triage-request';
import { askServer, clusterNames } from '../api-client';
import { printTriage, triageReply } from '../triage-text';

export async function triage(request: TriageRequest): Promise<number> {
  const replies = [];
  for (const cluster of await clusterNames(request)) {
    const path = `clusters/${encodeURIComponent(cluster)}/triage?${request.query.toString()}`;
    replies.push({ cluster, ...(await askServer(request, path, triageReply)) });
  }
  return printTriage(replies, request);
}
