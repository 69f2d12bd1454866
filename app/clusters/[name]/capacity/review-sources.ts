import { CLIENT_SOURCES, SIGNAL_DESCRIPTIONS } from '@/app/_lib/signal-descriptions';
import type { Resource } from '@/lib/analysis/capacity/resources';
import type { Action } from '@/lib/analysis/capacity/review';
import type { BrokerSignal } from '@/lib/model/broker-signals';
import { TOPIC_SOURCES } from '../topics/topic-sources';

const sourcesOf = (...signals: BrokerSignal[]) =>
  signals.map((signal) => SIGNAL_DESCRIPTIONS[signal].source).join('\n');

export const RESOURCE_SOURCES: Record<Resource, string> = {
  disk: sourcesOf('diskUsedBytes'),
  handlers: sourcesOf('handlerIdle'),
  'network-threads': sourcesOf('networkIdle'),
  cpu: sourcesOf('cpuShare'),
  'bytes-in': sourcesOf('bytesInPerSec', 'replicationBytesInPerSec'),
  'bytes-out': sourcesOf('bytesOutPerSec', 'replicationBytesOutPerSec'),
  replicas: sourcesOf('partitionCount'),
};

const RESOURCES = Object.values(RESOURCE_SOURCES).join('\n');
const PLACEMENT = 'Metadata and ListOffsets, for where each partition’s load would go';

export const ACTION_SOURCES: Record<Action['kind'], string> = {
  limit: RESOURCES,
  failover: `${PLACEMENT}\n${RESOURCES}`,
  quota: Object.values(CLIENT_SOURCES).join('\n'),
  replication: 'Metadata, on every poll',
  incidents: 'Metadata, on every poll. Each incident’s page has its own evidence',
};

/** By the id of a section of the review. */
export const SECTION_SOURCES: Record<string, string> = {
  peaks: `${RESOURCES}\n${sourcesOf('leaderCount')}`,
  heat: sourcesOf('bytesInPerSec', 'handlerIdle'),
  limits: RESOURCES,
  loss: ACTION_SOURCES.failover,
  growth: RESOURCES,
  quotas: ACTION_SOURCES.quota,
  clients: CLIENT_SOURCES.usage,
  topics: TOPIC_SOURCES.bytesIn,
  incidents: ACTION_SOURCES.incidents,
};
