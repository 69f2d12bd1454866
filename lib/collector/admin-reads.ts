import { createLane } from '@/lib/io/lane';
import { hasPartsOf, matchingEntities } from '@/lib/analysis/quotas/precedence';
import { QUOTA_SENSORS } from '@/lib/jmx-exporter-client/metrics';
import { createAdminSource } from '@/lib/kafka/admin-source';
import type { ClusterMetadata } from '@/lib/model/admin-snapshot';
import type { KafkaConnection, Limits } from '@/lib/model/cluster-settings';
import { failed, succeeded, valueOrNull } from '@/lib/model/outcome';
import type { QuotaEntity } from '@/lib/model/quota';
import type { RawPoll } from '@/lib/model/raw-poll';
import { indexed, nonZero } from '@/lib/model/readings';
import type { NodeScrape } from '@/lib/model/scrape';
import { formatDuration } from '@/lib/model/units';
import { createSlowRounds } from './slow-rounds';

/** Of the interval. */
const LOOK_UP_SHARE = 0.1;

/** The entities that can set the limit of a client that has a throttle time. */
const entitiesOfThrottled = (scrapes: NodeScrape[]): QuotaEntity[] =>
  scrapes
    .flatMap(({ outcome }) => (outcome.ok ? indexed(outcome.value).readings : []))
    .flatMap((readings) =>
      QUOTA_SENSORS.flatMap(({ throttle }) => nonZero(readings.column(throttle))),
    )
    .flatMap(({ user = null, clientId = null }) =>
      matchingEntities({ user, clientId }).filter((each) => hasPartsOf(each, { user, clientId })),
    );

/** The admin calls of one cluster. The costly ones may end after the poll that began them. */
export function createAdminReads(
  connection: KafkaConnection,
  limits: Limits,
  onMetadata: (metadata: ClusterMetadata) => Promise<unknown>,
) {
  const source = createAdminSource(connection, limits);
  const slowRounds = createSlowRounds();
  let following: Promise<unknown> = Promise.resolve();
  let closed = false;

  const lane = createLane(
    async () => {
      const snapshot = await source.read();
      const metadata = valueOrNull(snapshot.metadata);
      if (metadata && !closed) {
        following = onMetadata(metadata);
        slowRounds.startIfDue(() => source.readSlow(metadata));
      }
      return snapshot;
    },
    ({ metadata }) => metadata.ok,
  );

  return {
    async start(scheduledAt: number, intervalMs: number) {
      slowRounds.beginPoll(scheduledAt, intervalMs);
      following = Promise.resolve();
      await lane.start();
      await Promise.all([following, slowRounds.settle()]);
    },

    /** `scrapes` say whose quotas must not be out of date. */
    async take(
      intervalMs: number,
      scrapes: NodeScrape[],
    ): Promise<Pick<RawPoll, 'admin' | 'adminPending' | 'slowAdmin' | 'slowAdminAgeMs'>> {
      const slow = slowRounds.take();
      const state = lane.take(intervalMs);
      if (state.status === 'done') {
        const admin = state.result;
        const quotas =
          admin.quotas.ok &&
          (await source.lookUpQuotas(
            () => entitiesOfThrottled(scrapes),
            intervalMs * LOOK_UP_SHARE,
          ));
        return { admin: quotas ? { ...admin, quotas: succeeded(quotas) } : admin, ...slow };
      }
      if (state.status === 'pending') return { admin: null, adminPending: true, ...slow };
      const silence = failed(
        'timeout',
        `Kafka at ${connection.bootstrap.join(', ')} has not answered for ${formatDuration(state.silentMs)}.`,
      );
      return { admin: { metadata: silence, quotas: silence, reassignments: silence }, ...slow };
    },

    close() {
      closed = true;
      return source.close();
    },
  };
}
