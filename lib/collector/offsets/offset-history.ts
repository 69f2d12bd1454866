/** Past this many, the point that tells least is dropped, so that old ones lie further apart. */
const MOST_POINTS = 20;
const RATE_POINTS = 4;

interface Point {
  seconds: number;
  /** Indexed by partition; NaN where it was not read. */
  ends: Float64Array;
}

const endOf = ({ ends }: Point, partition: number) => ends[partition] ?? NaN;

/** When one topic's partitions reached which offsets: enough to tell how old a record is. */
export class OffsetHistory {
  private readonly points: Point[] = [];

  add(seconds: number, ends: Float64Array): void {
    const { points } = this;
    const isSame = (point: Point | undefined) =>
      point?.ends.length === ends.length && ends.every((end, i) => end === point.ends[i]);
    if (isSame(points.at(-1)) && isSame(points.at(-2))) points.pop();
    points.push({ seconds, ends });
    if (points.length <= MOST_POINTS) return;

    const secondsAt = (index: number) => points[index]?.seconds ?? NaN;
    const holes = points
      .slice(1, -1)
      .map((point, i) => (secondsAt(i + 2) - secondsAt(i)) / (seconds - point.seconds));
    points.splice(1 + holes.indexOf(Math.min(...holes)), 1);
  }

  /** Null for a record that was there before the first point. */
  watchedAgeSeconds(partition: number, offset: number): number | null {
    const wasSeen = this.points.some(({ ends }) => (ends[partition] ?? NaN) <= offset);
    return wasSeen ? this.ageSeconds(partition, offset) : null;
  }

  /** Records a second over the last few points. */
  lastRate(partition: number): number | null {
    const [from, to] = [this.points.at(-RATE_POINTS) ?? this.points[0], this.points.at(-1)];
    if (!from || !to) return null;
    const records = (to.ends[partition] ?? NaN) - (from.ends[partition] ?? NaN);
    return records >= 0 && to !== from ? records / (to.seconds - from.seconds) : null;
  }

  /** Before the first point, the mean rate since then stands in; null if nothing was written. */
  ageSeconds(partition: number, offset: number): number | null {
    const { points } = this;
    // Back from the newest point that was read, to the first at or under the offset, or the oldest.
    let latest: Point | undefined, from: Point | undefined, to: Point | undefined;
    let wasSeen = false;
    for (let index = points.length - 1; index >= 0 && !wasSeen; index--) {
      const point = points[index] as Point;
      if (Number.isNaN(endOf(point, partition))) continue;
      latest ??= point;
      to = from;
      from = point;
      wasSeen = endOf(point, partition) <= offset;
    }
    if (!wasSeen) to = latest;
    if (!latest || !from || !to) return null;
    const records = endOf(to, partition) - endOf(from, partition);
    if (records <= 0) return null;
    const secondsPerRecord = (to.seconds - from.seconds) / records;
    return latest.seconds - from.seconds - (offset - endOf(from, partition)) * secondsPerRecord;
  }
}
