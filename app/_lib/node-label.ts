import type { NodeLine } from '@/lib/model/history';

export const nodeLabel = ({ brokerId, isController }: NodeLine): string =>
  `${isController ? 'Controller' : 'Broker'} ${brokerId}`;
