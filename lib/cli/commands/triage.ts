import { z } from 'zod';
import type { TriageRequest } from '@/lib/config/triage-request';
import { askServer } from '../api-client';
import { print } from '../terminal';
import { formatTriage, triageReply } from '../triage-text';

const clustersReply = z.object({ clusters: z.array(z.object({ name: z.string() })) });

async function clusterNames(request: TriageRequest): Promise<string[]> {
  if (request.name) return [request.name];
  const { clusters } = await askServer(request, 'clusters', clustersReply);
  if (clusters.length === 0) throw new Error(`${request.server.origin} has no cluster yet.`);
  return clusters.map(({ name }) => name);
}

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
