import type { TriageRequest } from '@/lib/config/triage-request';
import { askServer, clusterNames } from '../api-client';
import { print } from '../terminal';
import { formatTriage, triageReply } from '../triage-text';

export async function triage(request: TriageRequest): Promise<number> {
  const texts = [];
  for (const cluster of await clusterNames(request)) {
    const path = `clusters/${encodeURIComponent(cluster)}/triage?${request.query.toString()}`;
    const reply = await askServer(request, path, triageReply);
    texts.push(request.json ? JSON.stringify({ cluster, ...reply }) : formatTriage(cluster, reply));
  }
  print(texts.join(request.json ? '\n' : '\n\n'));
  return 0;
}
