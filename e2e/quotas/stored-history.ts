import { requireQuotaFacts } from '@/lib/queries/quota-facts';
import { loadQuotaPlan, type PlanRequest } from '@/lib/queries/quota-plan';
import { loadWhatIf } from '@/lib/queries/quota-what-if';
import type { PollBatch } from '@/lib/model/poll-batch';
import type { TimeRange } from '@/lib/model/time-range';
import { operator } from '@/lib/queries/scope';
import { newCluster } from '@/lib/store/testing/both-databases';
import { emptyPlace, openAt } from '@/lib/store/testing/places';
import { PRODUCE } from './watch';

/** An embedded database over a growing list of polls, asked as the quota pages ask it. */
export async function storeHistory(batches: PollBatch[]) {
  const place = await emptyPlace('embedded');
  const database = await openAt(place.location);
  const { store, writer } = database;
  const clusterId = await newCluster(database);
  let written = 0;
  async function scopeOf(range: TimeRange) {
    for (const batch of batches.slice(written)) {
      await writer.writePoll(clusterId, batch);
      written++;
    }
    const [cluster] = await store.clusters();
    if (!cluster) throw new Error('The cluster was not stored.');
    return { ...operator(store), cluster, range };
  }
  return {
    async plan(request: PlanRequest, bootstrap: string) {
      const scope = await scopeOf({ from: batches[0]?.at ?? 0, to: batches.at(-1)?.at ?? 0 });
      return loadQuotaPlan(
        { ...scope, cluster: { ...scope.cluster, bootstrap: [bootstrap] } },
        request,
      );
    },
    async whatIf(clientId: string, limit: number, range: TimeRange) {
      const scope = await scopeOf(range);
      const proposal = { entity: { clientId }, key: PRODUCE, value: limit, burstBytes: null };
      const [result] = (await loadWhatIf(scope, await requireQuotaFacts(scope), proposal)).results;
      if (!result?.replay || result.wasThrottled)
        throw new Error(`There is no unthrottled recording of ${clientId}.`);
      return result.replay;
    },
    async close() {
      await database.close();
      await place.remove();
    },
  };
}
