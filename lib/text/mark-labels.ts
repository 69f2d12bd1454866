import type { MarkKind } from '@/lib/model/samples';

export const MARK_LABELS: Record<MarkKind, string> = {
  'quota-changed': 'Quota edit',
  'config-changed': 'Config change',
  'leaders-moved': 'Leader move',
  'broker-restarted': 'Broker restart',
  'broker-left': 'Broker left',
  'broker-joined': 'Broker joined',
  'partitions-added': 'Partitions added',
  reassignment: 'Reassignment',
  'dialect-changed': 'Exporter change',
  note: 'Note',
};
