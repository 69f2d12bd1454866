import { HISTORY_DAYS } from '@/lib/analysis/capacity/forecast/forecast';
import type { RawPoll, Recording } from '@/lib/model/raw-poll';
import { DEFAULT_SPAN_MS, MINUTE_MS } from '@/lib/model/time-range';
import { DEMO_SETTINGS, withDemoAddresses } from './demo-cluster';
import { storyEndingAt } from './past/story';
import { playEndlessly, type DemoMeta } from './playback';
import { createShopTraffic } from './shop-traffic';
import { createTotals } from './steps';

/** By then the last fault, which goes on for good, has held for long enough to be charted. */
const STEADY_MS = 3 * MINUTE_MS;
/** The checks need some polls before they can all be made. */
const WARM_UP_MS = MINUTE_MS / 2;

/** The story of a demo that starts now, and its polls from before the default range on. */
export function playDemo(recording: Recording<DemoMeta>, now: number) {
  const { intervalMs } = DEMO_SETTINGS;
  const steps = playEndlessly(
    { ...recording, polls: recording.polls.map(withDemoAddresses) },
    { from: now - DEFAULT_SPAN_MS - WARM_UP_MS, steadyAt: now - STEADY_MS, intervalMs },
  );
  const first = steps.next().value;
  const story = storyEndingAt(first.poll.scheduledAt, HISTORY_DAYS);
  const [withTraffic, addUp] = [createShopTraffic(story, first), createTotals()];
  function* polls(): Generator<RawPoll, never> {
    for (let step = first; ; step = steps.next().value) yield addUp(withTraffic(step));
  }
  return { story, polls: polls() };
}
