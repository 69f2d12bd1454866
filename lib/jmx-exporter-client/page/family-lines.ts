import type { Layout, Series } from './families';

/** Past this many series that went in a row, the rest of the family is looked up line by line, once. */
const LOOK_AHEAD = 100;
const NO_LAYOUT: Layout = { lines: [], series: [] };

/** Gathers a family's lines, and says which is due next if they are those of an earlier page. */
export class FamilyLines {
  readonly values: number[] = [];
  /** The place of the line that is due, among those expected. */
  next = 0;
  /** The lines so far, once they differ from those expected. */
  private changed: Series[] | undefined;
  /** The expected lines from here to `next` have come, and are not yet in `changed`. */
  private from = 0;

  constructor(readonly expected: Layout = NO_LAYOUT) {}

  /** Takes a line that was not recognised as the one due. */
  add(series: Series): void {
    const { lines } = this.expected;
    if (lines[this.next] === series) {
      this.next++;
      return;
    }
    this.linesSoFar().push(series);
    const end = Math.min(lines.length, this.next + LOOK_AHEAD);
    for (let place = this.next; place < end; place++)
      if (lines[place] === series) return void (this.from = this.next = place + 1);
  }

  layout(): Layout {
    if (!this.changed && this.next === this.expected.lines.length) return this.expected;
    const lines = this.linesSoFar();
    return { lines, series: lines.filter(({ isOfUse }) => isOfUse) };
  }

  private linesSoFar(): Series[] {
    const lines = (this.changed ??= []);
    while (this.from < this.next) lines.push(this.expected.lines[this.from++] as Series);
    return lines;
  }
}
