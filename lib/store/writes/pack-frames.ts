import type { PollBatch } from '@/lib/model/poll-batch';
import type { Measured } from '@/lib/model/signal-row';
import { FrameBuilder, SLOTS_PER_FRAME } from '../series/frame-format';
import type { NewFrame, SeriesList } from '../series/write-frames';
import { Layout, type Additions } from './layout';
import { pollSeries, type KeyPart, type Readings, type SeriesSink } from './poll-series';

/** Puts each value straight into its frame, and notes the series that have no seat yet. */
class Packer implements SeriesSink {
  count = 0;
  readonly newcomers: KeyPart[][] = [];
  private readonly frames: (NewFrame | undefined)[];
  /** Of the current series. The index is -1 without a seat. */
  private frameIndex = -1;
  private slot = 0;
  private field = 0;
  private isMeasured = false;

  constructor(
    private readonly readings: Readings,
    private readonly layout: Layout,
  ) {
    this.frames = layout.lists.map(() => undefined);
    readings.writeTo(this);
  }

  /** A frame in which nothing was measured is left out. */
  filledFrames = (): NewFrame[] => this.frames.filter((frame) => frame !== undefined);

  key(a?: KeyPart, b?: KeyPart, c?: KeyPart, d?: KeyPart): this {
    const seat = this.layout.seats.get(a, b, c, d);
    this.count++;
    this.field = 0;
    this.isMeasured = false;
    if (seat === undefined) {
      // Sliced, as a filtered array has room for 17 items, and a first poll has only newcomers.
      const parts = [a, b, c, d, undefined];
      this.newcomers.push(parts.slice(0, parts.indexOf(undefined)));
      this.frameIndex = -1;
    } else {
      this.frameIndex = (seat / SLOTS_PER_FRAME) | 0;
      this.slot = (seat % SLOTS_PER_FRAME) * this.layout.kind.fields;
    }
    return this;
  }

  value(value: Measured): this {
    const slot = this.slot + this.field++;
    if (value === null || this.frameIndex < 0) return this;
    this.isMeasured = true;
    this.builder().set(slot, value);
    return this;
  }

  throttle(throttleMs: Measured): void {
    // A measured value implies a throttle time of 0, and an unmeasured one none.
    if (this.frameIndex < 0 || throttleMs === (this.isMeasured ? 0 : null)) return;
    const { seconds } = this.readings;
    const peakThrottleMs = throttleMs !== null && Number.isFinite(throttleMs) ? throttleMs : NaN;
    const throttledSeconds = peakThrottleMs > 0 ? seconds : 0;
    this.builder().except({ slot: this.slot, seconds, peakThrottleMs, throttledSeconds });
  }

  private builder(): FrameBuilder {
    return (this.frames[this.frameIndex] ??= this.newFrame()).builder;
  }

  private newFrame(): NewFrame {
    const { source, seconds } = this.readings;
    const { kind, lists } = this.layout;
    const list = lists[this.frameIndex] as SeriesList;
    const builder = new FrameBuilder(kind.polls, list.ids.length * kind.fields);
    return { kind, source, seconds, list, builder };
  }
}

export function framesOf(readings: Readings, layout: Layout, additions: Additions): NewFrame[] {
  const pack = () => new Packer(readings, layout);
  const first = pack();
  if (first.count === 0) return [];
  const hasChanged = layout.admit(first.newcomers, first.count, () => pack().newcomers, additions);
  return (hasChanged ? pack() : first).filledFrames();
}

/** `layouts` must be fresh for each table partition, so that its lists and series are kept for it. */
export function packSamples(batch: PollBatch, layouts: Map<string, Layout>, additions: Additions) {
  const frames: NewFrame[] = [];
  for (const readings of pollSeries(batch)) {
    const name = `${readings.kind} ${readings.source}`;
    let layout = layouts.get(name);
    if (!layout) layouts.set(name, (layout = new Layout(readings.kind)));
    for (const frame of framesOf(readings, layout, additions)) frames.push(frame);
  }
  return frames;
}
