import { memoize, uniq } from 'es-toolkit';
import { type ClientShape, clientShapeOf } from '@/lib/model/exporter-rules';
import { QUOTA_KEYS } from '@/lib/model/quota';
import type { ClientSample, NodeSample } from '@/lib/model/samples';
import { MINUTE_MS } from '@/lib/model/time-range';
import { formatList } from '@/lib/model/units';
import type { Poll } from '../cause';

/** A mean is worked out from two figures that are read an instant apart, so less may be noise. */
export const LEAST_MEAN_DELAY_MS = 0.005;
/** A client that sits out a delay sends nothing, so the polls in between show no delay. */
const SITS_OUT_MS = MINUTE_MS;

const REQUESTS = ['produce', 'fetchConsumer'] as const;
const DELAYED_BY: Record<string, readonly (typeof REQUESTS)[number][]> = {
  [QUOTA_KEYS.produce]: ['produce'],
  [QUOTA_KEYS.fetch]: ['fetchConsumer'],
  [QUOTA_KEYS.request]: REQUESTS,
};

const QUOTAS_FOR: Record<ClientShape, string> = {
  user: 'a user alone',
  clientId: 'a client id alone',
  both: 'a user with a client id',
};

const shapeOf = ({ user, clientId }: ClientSample) =>
  clientShapeOf({ user: user || undefined, clientId: clientId || undefined });

/** Each shape of client needs a rule of its own, and many files have only one or two. */
function unshownQuotas({ cluster, nodes }: Poll) {
  if (!cluster.quotas || !nodes.some(({ mayLackClients }) => mayLackClients)) return [];
  const isShown = memoize((shape: ClientShape) =>
    nodes.some(({ clients }) => clients.some((client) => shapeOf(client) === shape)),
  );
  return cluster.quotas.flatMap(({ key, entity }) => {
    const [shape, requests] = [clientShapeOf(entity), DELAYED_BY[key]];
    return shape && requests && !isShown(shape) ? { shape, requests } : [];
  });
}

/** Finds the quotas whose clients a page may leave out. They are idle or hidden, and only the broker's own delays tell which. */
export function createUnshownClients() {
  const delayedAt = new Map<string, number>();

  return (poll: Poll) => {
    for (const { nodeId, signals } of poll.nodes) {
      for (const request of REQUESTS) {
        if ((signals[`${request}ThrottleMeanMs`] ?? 0) >= LEAST_MEAN_DELAY_MS)
          delayedAt.set(`${nodeId} ${request}`, poll.at);
      }
    }
    const quotas = unshownQuotas(poll);
    const shapes = uniq(quotas.map(({ shape }) => QUOTAS_FOR[shape]));
    const requests = uniq(quotas.flatMap((quota) => quota.requests));

    /** A mean counts every request. A percentile proves nothing, as a busy client's requests crowd out another's. */
    const isCalm = ({ nodeId, signals }: NodeSample) =>
      requests.every(
        (request) =>
          (signals[`${request}ThrottleMeanMs`] !== null ||
            signals[`${request}RequestsPerSec`] === 0) &&
          poll.at - (delayedAt.get(`${nodeId} ${request}`) ?? -Infinity) > SITS_OUT_MS,
      );
    const why = ({ mayLackClients }: NodeSample) =>
      mayLackClients && shapes.length > 0
        ? `the exporter shows no client under the quotas for ${formatList(shapes)}. Either none is active or its rules drop them, and --exporter-rules settles which`
        : null;
    return {
      whyBlind: (node: NodeSample) => (isCalm(node) ? null : why(node)),
      whyUnproven: (node: NodeSample) => (isCalm(node) ? why(node) : null),
    };
  };
}
