import type { AdminSnapshot, ClusterMetadata, SlowAdminSnapshot } from '@/lib/model/admin-snapshot';
import type { KafkaConnection, Limits } from '@/lib/model/cluster-settings';
import { succeeded } from '@/lib/model/outcome';
import { parseAddress, type Address } from './connection/address';
import { createDialer } from './connection/dialer';
import { createLink, type Link } from './connection/link';
import { asFailure } from './failure';
import { impatient } from './impatient';
import { createMetadataReader, type MetadataAnswer } from './metadata-reader';
import { createReassignmentReader } from './reassignment-reader';
import { describeClientQuotas } from './requests/describe-client-quotas';
import { createSlowReader } from './slow-reader';

/** The first read has logins to make, and for the doctor it is the only one. */
const WAIT_MS = { firstRead: 12_000, metadata: 3500, followUps: 1500 };

/** Nothing here throws: every failure is an outcome. */
export interface AdminSource {
  read(): Promise<AdminSnapshot>;
  readSlow(metadata: ClusterMetadata): Promise<SlowAdminSnapshot>;
  close(): Promise<void>;
}

interface FollowUps {
  answer: MetadataAnswer;
  quotas(waitMs: number): Promise<AdminSnapshot['quotas']>;
  reassignments(waitMs: number): Promise<AdminSnapshot['reassignments']>;
  close(): void;
}

export function createAdminSource(connection: KafkaConnection, limits: Limits): AdminSource {
  const bootstrap = connection.bootstrap.map(parseAddress);
  const dialer = createDialer(connection, limits.requestTimeoutMs);
  const openLinks = new Set<Link>();
  let isClosed = false;
  let isFirstRead = true;

  function open(address: Address): Link {
    const inner = createLink(address, dialer, limits.requestTimeoutMs);
    const link: Link = {
      ...inner,
      close() {
        inner.close();
        openLinks.delete(link);
      },
    };
    if (isClosed) inner.close();
    else openLinks.add(link);
    return link;
  }

  const metadataReader = createMetadataReader(bootstrap, open);
  const readMetadata = impatient('metadata', () => metadataReader.read());
  const slowReader = createSlowReader(open, dialer.hasReached);

  let followUps: FollowUps | null = null;

  /** The calls that go to whichever broker gives the metadata. */
  function followUpsOn(answer: MetadataAnswer): FollowUps {
    const { link } = answer;
    const reassignmentReader = createReassignmentReader(open);
    const calls: FollowUps = {
      answer,
      quotas: impatient('quotas', () => describeClientQuotas(link)),
      reassignments: impatient('reassignments', () =>
        reassignmentReader.read(calls.answer).catch((error: unknown) => {
          // A broker that cannot reach the controller also serves metadata that has stopped moving.
          if (asFailure(error).code === 'timeout') metadataReader.distrust(link);
          throw error;
        }),
      ),
      close: reassignmentReader.close,
    };
    return calls;
  }

  return {
    async read() {
      const leastWaitMs = isFirstRead ? WAIT_MS.firstRead : 0;
      isFirstRead = false;
      const outcome = await readMetadata(Math.max(leastWaitMs, WAIT_MS.metadata));
      if (!outcome.ok) return { metadata: outcome, quotas: outcome, reassignments: outcome };

      const answer = outcome.value;
      if (followUps?.answer.link !== answer.link) {
        followUps?.close();
        followUps = followUpsOn(answer);
      }
      followUps.answer = answer;
      slowReader.keepOnly([answer.link.address, ...answer.metadata.brokers]);
      const waitMs = Math.max(leastWaitMs, WAIT_MS.followUps);
      const [quotas, reassignments] = await Promise.all([
        followUps.quotas(waitMs),
        followUps.reassignments(waitMs),
      ]);
      return { metadata: succeeded(answer.metadata), quotas, reassignments };
    },

    readSlow: (metadata) =>
      slowReader.read(metadata, () => followUps?.answer.link.address ?? metadata.brokers[0]),

    close() {
      isClosed = true;
      for (const link of openLinks) link.close();
      return Promise.resolve();
    },
  };
}
