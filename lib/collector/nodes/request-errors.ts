import { BROKER_ROWS } from '@/lib/model/broker-signals';
import type { RequestErrorRate } from '@/lib/model/samples';
import { ifValid } from '@/lib/model/signal-row';
import type { Change } from './counters';
import { splitPair } from './totals';

/** Steps of the protocol, or of a routine change, after which a client simply asks again. */
const HARMLESS = new Set([
  'NONE',
  // Leaders and coordinators move.
  'NOT_LEADER_OR_FOLLOWER',
  'NOT_LEADER_FOR_PARTITION',
  'LEADER_NOT_AVAILABLE',
  'REPLICA_NOT_AVAILABLE',
  'OFFSET_NOT_AVAILABLE',
  'FENCED_LEADER_EPOCH',
  'UNKNOWN_LEADER_EPOCH',
  'NOT_CONTROLLER',
  'NOT_COORDINATOR',
  'COORDINATOR_LOAD_IN_PROGRESS',
  // Counted for each partition in our own Metadata requests. Setup names a broker without the listener.
  'LISTENER_NOT_FOUND',
  // Groups rebalance.
  'REBALANCE_IN_PROGRESS',
  'MEMBER_ID_REQUIRED',
  'UNKNOWN_MEMBER_ID',
  'ILLEGAL_GENERATION',
  'FENCED_MEMBER_EPOCH',
  'STALE_MEMBER_EPOCH',
  // Sessions, versions and transactions are negotiated.
  'FETCH_SESSION_ID_NOT_FOUND',
  'FETCH_SESSION_TOPIC_ID_ERROR',
  'INVALID_FETCH_SESSION_EPOCH',
  'SHARE_SESSION_NOT_FOUND',
  'UNSUPPORTED_VERSION',
  'CONCURRENT_TRANSACTIONS',
  'DUPLICATE_SEQUENCE_NUMBER',
  // What was asked for is gone, or is there already.
  'UNKNOWN_TOPIC_OR_PARTITION',
  'UNKNOWN_TOPIC_ID',
  'INCONSISTENT_TOPIC_ID',
  'TOPIC_ALREADY_EXISTS',
  'GROUP_ID_NOT_FOUND',
  'OFFSET_OUT_OF_RANGE',
  'OFFSET_MOVED_TO_TIERED_STORAGE',
  'ELECTION_NOT_NEEDED',
  'SECURITY_DISABLED',
  // Reported as throttling.
  'THROTTLING_QUOTA_EXCEEDED',
]);

/** A refused look at the cluster, such as one of our own, stops no data. */
const isRefusedLook = (request: string, error: string) =>
  error.endsWith('_AUTHORIZATION_FAILED') && request !== 'Produce' && request !== 'Fetch';

/** Null where errors cannot be counted. */
export function requestErrors(change: Change): RequestErrorRate[] | null {
  if (!change.before?.of('requestErrors').size || !change.now.of('requestErrors').size) return null;
  const errors: RequestErrorRate[] = [];
  for (const key of change.now.of('requestErrors').keys) {
    const perSec = change.perSec(change.growthFromBirth('requestErrors', key));
    if (perSec === 0) continue;
    const [request, error] = splitPair(key);
    if (HARMLESS.has(error) || isRefusedLook(request, error)) continue;
    if (perSec === null || ifValid(BROKER_ROWS.errorsPerSec, perSec) === null) return null;
    const all = change.perSec(change.growthFromBirth('requests', request));
    errors.push({
      request,
      error,
      perSec,
      requestsPerSec: ifValid(BROKER_ROWS.requestsPerSec, all),
    });
  }
  return errors;
}
