import { withDiskFillers } from '@/lib/analysis/capacity/actions/disk-fillers';
import { replicasOn } from '@/lib/analysis/capacity/broker-forecasts';
import type { FoundAction } from '@/lib/analysis/capacity/review';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import type { Outlook } from './review-outlook';
import type { ClusterViewer } from './scope';

/** A day has no daily cycle in it. The others serve a young history, or a short `retention.polls`. */
const GROWTH_SPANS_MS = [DAY_MS, 6 * HOUR_MS, HOUR_MS, 10 * MINUTE_MS, MINUTE_MS];

/** The sizes of the longest time ago for which they are all still stored. */
async function earlierSizes({ store, cluster }: ClusterViewer, { sizes, asOf }: Outlook) {
  for (const agoMs of GROWTH_SPANS_MS) {
    const at = asOf - agoMs;
    const existing = await store.partitionLeaders(cluster.id, { from: at, to: at });
    const topics = [...sizes.keys()].filter((topic) => existing.has(topic));
    const earlier = await store.sizesOfTopics(cluster.id, topics, at);
    if (topics.length > 0 && earlier.size === topics.length) return { sizes: earlier, agoMs };
  }
  return null;
}

/** Leaves every action but a disk's as it is. */
export async function nameDiskFillers(
  viewer: ClusterViewer,
  outlook: Outlook,
  action: FoundAction,
): Promise<FoundAction> {
  const [lead] = action.concerns;
  if (lead.kind !== 'limit' || lead.resource !== 'disk') return action;
  const isIt = ({ broker, volume }: { broker: number; volume: string | null }) =>
    broker === lead.broker && volume === lead.volume;
  const disk = outlook.forecasts.find((each) => each.resource === 'disk' && isIt(each));
  if (!disk?.totalBytes) return action;
  const isPlaced =
    disk.weight === 1 ||
    outlook.volumeContents.some(({ brokerId, path }) => isIt({ broker: brokerId, volume: path }));
  return withDiskFillers(action, {
    replicas: isPlaced ? replicasOn(lead.broker, disk, outlook) : null,
    broker: lead.broker,
    usedBytes: viewer.cluster.demo ? null : disk.current * disk.totalBytes,
    sizes: outlook.sizes,
    earlier: await earlierSizes(viewer, outlook),
    teams: viewer.teams,
  });
}
