import { sameSeries } from '@/lib/model/readings';
import type { Series } from './families';
import type { KnownText } from './line-count';

/** How Java ends the line of a series that is zero. */
export const ZERO = Buffer.from(' 0.0\n');
const FEWEST_IN_A_RUN = 4;
/** Runs are looked for among so many of a family's lines, which bounds the text that they keep. */
const MOST_LINES_FOR_RUNS = 5000;
/** Past this many series that went in a row, the rest of the family is looked up line by line, once. */
const LOOK_AHEAD = 100;

/** A family's lines on one page. Pages that have the same lines share it. */
export class Layout {
  static readonly EMPTY = new Layout([]);
  /** The lines that are of use. */
  readonly series: readonly Series[];
  private runs: (KnownText | undefined)[] | undefined;

  constructor(readonly lines: readonly Series[]) {
    const used = lines.filter(({ isOfUse }) => isOfUse);
    this.series = used.length < lines.length ? used : lines;
  }

  /**
   * The idle lines in a row that begin at this one. Most of a filtered page is the histograms of request types
   * that the broker has never had, and they are passed over with a comparison for each run.
   */
  runAt(place: number): KnownText | undefined {
    return (this.runs ??= runsOf(this.lines.slice(0, MOST_LINES_FOR_RUNS)))[place];
  }

  forgetRuns(): void {
    this.runs = undefined;
  }
}

function runsOf(lines: readonly Series[]): (KnownText | undefined)[] {
  const runs = lines.map((): KnownText | undefined => undefined);
  for (let from = 0, to = 0; from < lines.length; from = ++to) {
    while (lines[to]?.isIdle) to++;
    if (to - from < FEWEST_IN_A_RUN) continue;
    const pieces = lines
      .slice(from, to)
      .flatMap(({ bytes, length }) => [Buffer.from(bytes.buffer, bytes.byteOffset, length), ZERO]);
    runs[from] = { text: Buffer.concat(pieces), lines: to - from };
  }
  return runs;
}

/** Gathers one family's lines from an endpoint's pages, and says which is due if they come as last time. */
export class FamilyLines {
  /** The place of the line that is due. */
  next = 0;
  /** Those of the lines that are of use. The next page overwrites them. */
  values: Float64Array;
  count = 0;
  /** The lines so far, once they differ from those expected. */
  private changed: Series[] | undefined;
  /** The expected lines from here to `next` have come, and are not yet in `changed`. */
  private from = 0;

  constructor(public layout = Layout.EMPTY) {
    this.values = new Float64Array(layout.series.length);
  }

  begin(): void {
    this.next = this.from = this.count = 0;
    this.changed = undefined;
  }

  /** Takes the line with these labels, if it is due or would be once a few others have gone. */
  takeExpected(labelBytes: string): Series | undefined {
    const { lines } = this.layout;
    const end = Math.min(lines.length, this.next + LOOK_AHEAD);
    let place = this.next;
    while (place < end && lines[place]?.labelBytes !== labelBytes) place++;
    if (place === end) return undefined;
    if (place > this.next) {
      this.linesSoFar();
      this.from = place;
    }
    this.next = place + 1;
    return lines[place];
  }

  insert(series: Series): void {
    this.linesSoFar().push(series);
  }

  /** Makes room for a value, and gives its place. */
  slot(): number {
    if (this.count === this.values.length) {
      const grown = new Float64Array(Math.ceil(this.count * 1.25) + 8);
      grown.set(this.values);
      this.values = grown;
    }
    return this.count;
  }

  /** Makes this page's lines the ones to expect. `other` is shared if it has the same. */
  end(other: Layout | undefined): Layout {
    if (!this.changed && this.next === this.layout.lines.length) return this.layout;
    const lines = this.linesSoFar();
    return (this.layout = other && sameSeries(other.lines, lines) ? other : new Layout(lines));
  }

  private linesSoFar(): Series[] {
    const lines = (this.changed ??= []);
    while (this.from < this.next) lines.push(this.layout.lines[this.from++] as Series);
    return lines;
  }
}
