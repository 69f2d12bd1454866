import { createPipeline } from '@/lib/collector/pipeline';
import { recordPolls } from '@/lib/collector/recording';
import { clusterFromFlags } from '@/lib/config/testing/cluster-from-flags';
import type { Lab } from '@/e2e/lab/lab';
import { waitFor } from '@/e2e/lab/wait';
import { findQuota } from '@/lib/analysis/quotas/reach';
import { valueOrNull } from '@/lib/model/outcome';
import type { PollBatch } from '@/lib/model/poll-batch';
import type { ClientIdentity, Quota, QuotaEntity } from '@/lib/model/quota';
import type { RawPoll } from '@/lib/model/raw-poll';

export const PRODUCE = 'producer_byte_rate';

/** The product's own reader and pipeline, polling a lab once a second. */
export class Watch {
  readonly polls: RawPoll[] = [];
  readonly batches: PollBatch[] = [];
  private readonly ending = new AbortController();
  private readonly ended: Promise<unknown>;

  constructor(private readonly lab: Lab) {
    const settings = clusterFromFlags({
      bootstrap: lab.bootstrap,
      metrics: `1=${lab.broker(1).metricsUrl}`,
      interval: '1s',
    });
    const pipeline = createPipeline(settings.diagnosis, settings.limits, null);
    this.ended = recordPolls(settings, this.ending.signal, (poll) => {
      this.polls.push(poll);
      this.batches.push(pipeline.process(poll));
    });
  }

  get quotas(): Quota[] {
    return this.polls.map(({ admin }) => valueOrNull(admin?.quotas)).findLast(Boolean) ?? [];
  }

  get brokerConfigs() {
    return this.polls
      .flatMap(({ slowAdmin }) => slowAdmin?.brokerConfigs ?? [])
      .flatMap(({ outcome }) => (outcome.ok ? [outcome.value] : []));
  }

  /** The produce samples under exactly these tags. */
  samples({ user, clientId }: ClientIdentity) {
    return this.batches.flatMap(({ at, nodes }) =>
      nodes
        .flatMap(({ clients }) => clients)
        .filter((sample) => sample.quotaType === 'produce')
        .filter((sample) => sample.user === user && sample.clientId === clientId)
        .map((sample) => ({ ...sample, at })),
    );
  }

  seesLimit(entity: QuotaEntity, value: number | null, key = PRODUCE) {
    return waitFor(
      `${key}=${value} on ${JSON.stringify(entity)}`,
      () => (findQuota(this.quotas, key, entity)?.value ?? null) === value,
    );
  }

  /** Resolves once the broker reports the new produce limits; null removes one. */
  async setLimits(limits: [QuotaEntity, number | null][]) {
    await Promise.all(
      limits.map(([entity, value]) => this.lab.admin.setQuota(entity, { [PRODUCE]: value })),
    );
    await Promise.all(limits.map(([entity, value]) => this.seesLimit(entity, value)));
  }

  async removeLimits() {
    await this.setLimits(
      this.quotas.filter(({ key }) => key === PRODUCE).map(({ entity }) => [entity, null]),
    );
  }

  async stop() {
    this.ending.abort();
    await this.ended;
  }
}
