import type { Limits } from '@/lib/model/cluster-settings';
import { withoutSuffix } from '../safe-name';
import { sameBytes, viewOf } from './bytes';
import { type Families, familiesFor, type Family, type Meanings, type Series } from './families';
import { FamilyLines, ZERO } from './layout';
import { LineCount } from './line-count';
import { readPlainValue } from './plain-value';

export interface FamilySamples {
  series: readonly Meanings[];
  /** One for each series; any further ones mean nothing. */
  values: Float64Array;
}

/** The series of a page that may have a meaning. */
export type Page = Map<Family, FamilySamples>;

/** An endpoint's last page, family by family. A scanner goes by it, and puts its own in its place. */
export interface LastPage {
  families: Map<Family, FamilyLines>;
}

export interface Ending {
  isMidLine: boolean;
  hasHelp: boolean;
  /** That of the last whole series. */
  lastName: string;
}

const NAME = /^[a-zA-Z_:][\w:]*(?=[{ \t])/;
const VALUE_AND_TIME =
  /^[ \t]+([+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|nan|inf|infinity))(?:[ \t]+-?[\d.]+)?\s*$/i;
const BLANK = /^(?:\xef\xbb\xbf)?[ \t\r]*/;
const SPACE = 32;
const OPENING_BRACE = 123;
const CLOSING_BRACE = 125;
const NEWLINE = 10;
const HASH = 35;
const ZERO_WORD = ZERO.readInt32BE();
const LONGEST_HEADING = 1000;

/**
 * Reads Prometheus text as it arrives, and holds only what is wanted. Most lines are known by
 * comparing bytes with the last page's. Others are cut out as Latin-1; only the labels of new series are decoded as UTF-8.
 */
export class PageScanner {
  private readonly gathered = new Map<Family, FamilyLines>();
  private readonly order: Family[];
  private readonly count: LineCount;
  private unfinished = '';
  private help = '';
  /** Where the HELP line begins, while only comments have followed it in this chunk. */
  private helpAt = -1;
  private helpLine = 0;
  private lastName = '';
  private bytes: Buffer = Buffer.of();
  private view = viewOf(this.bytes);
  /** Where the name of the previous series stands. */
  private name = { view: this.view, at: 0, length: 0 };
  private family: Family | undefined;
  private current = new FamilyLines();

  constructor(
    limits: Limits,
    private readonly families: Families = familiesFor(),
    private readonly last: LastPage = { families: new Map() },
  ) {
    this.count = new LineCount(limits);
    this.order = [...last.families.keys()];
  }

  /** It keeps nothing of the chunk. */
  write(chunk: Buffer): void {
    let start = 0;
    const firstEnd = this.unfinished ? chunk.indexOf(NEWLINE) : -1;
    if (firstEnd >= 0) {
      this.finishLine(chunk.toString('latin1', 0, firstEnd));
      start = firstEnd + 1;
    }
    this.turnTo(chunk);
    start = this.readLines(start, chunk.lastIndexOf(NEWLINE));
    this.name = { ...this.name, view: viewOf(Buffer.from(this.lastName, 'latin1')), at: 0 };
    this.unfinished += this.textOf(start, chunk.length);
    this.count.checkLength(this.unfinished);
  }

  end(): Page {
    if (this.unfinished) this.finishLine('');
    const page: Page = new Map();
    this.gathered.forEach((lines, family) => {
      family.layout = lines.end(family.layout);
      page.set(family, { series: family.layout.series, values: lines.values });
    });
    this.last.families = this.gathered;
    return page;
  }

  /** How the text that has arrived ends. Ask before `end`. */
  ending(): Ending {
    const isMidLine = this.count.sawSeries
      ? this.unfinished.trim() !== ''
      : NAME.test(this.unfinished);
    return { isMidLine, hasHelp: this.help !== '', lastName: this.lastName };
  }

  private textOf(start: number, end: number): string {
    return this.bytes.toString('latin1', start, end);
  }

  private turnTo(bytes: Buffer): void {
    this.bytes = bytes;
    this.view = viewOf(bytes);
    this.helpAt = -1;
  }

  private finishLine(rest: string): void {
    this.turnTo(Buffer.from(this.unfinished + rest, 'latin1'));
    this.unfinished = '';
    this.readLine(0, this.bytes.length);
  }

  /** Gives where the unfinished line begins. */
  private readLines(from: number, lastEnd: number): number {
    let start = from;
    while (start <= lastEnd) {
      const before = start;
      start = this.family ? this.readExpectedLines(start, lastEnd) : this.skipLines(start, lastEnd);
      start = this.readExpectedHeading(start);
      if (start > before) {
        this.helpAt = -1;
        continue;
      }
      const end = this.bytes.indexOf(NEWLINE, start);
      this.readLine(start, end);
      start = end + 1;
    }
    return start;
  }

  /** Reads on for as long as the family's lines are those of the page before, and gives where that ends. */
  private readExpectedLines(from: number, lastEnd: number): number {
    const { view, current } = this;
    const { layout } = current;
    let start = from;
    let hasWoken = false;
    while (current.next < layout.lines.length) {
      const series = layout.lines[current.next] as Series;
      const run = series.isOfUse ? undefined : layout.runAt(current.next);
      if (run && this.count.passOver(this.bytes, start, run)) {
        current.next += run.lines;
        start += run.text.length;
        continue;
      }
      const valueStart = start + series.length;
      if (valueStart >= lastEnd || !sameBytes(view, start, series.bytes, 0, series.length)) break;
      const slot = current.slot();
      const plainEnd = readPlainValue(view, valueStart, current.values, slot);
      const end = plainEnd < 0 ? this.endOfValue(valueStart) : plainEnd;
      if (end < 0) break;
      this.count.add(this.bytes, start, end);
      if (series.isOfUse && plainEnd < 0) this.takeValue(this.textOf(valueStart, end));
      else if (series.isOfUse) current.count++;
      else if (series.isIdle && !this.isZero(valueStart, end)) {
        series.isIdle = false;
        hasWoken = true;
      }
      current.next++;
      start = end + 1;
    }
    if (hasWoken) layout.forgetRuns();
    return start;
  }

  /** -1 if the name or the labels go on. */
  private endOfValue(start: number): number {
    const { bytes } = this;
    let end = start;
    while (bytes[end] !== NEWLINE && bytes[end] !== CLOSING_BRACE) end++;
    return bytes[start] === SPACE && bytes[end] === NEWLINE ? end : -1;
  }

  /** Enters the family that came next on the page before, if it opens in the same way. */
  private readExpectedHeading(start: number): number {
    const family = this.order[this.gathered.size];
    if (!family?.heading || this.bytes[start] !== HASH || family.name === this.lastName)
      return start;
    const { text, help } = family.heading;
    const after = this.bytes[start + text.length];
    if (
      (after !== OPENING_BRACE && after !== SPACE) ||
      !this.count.passOver(this.bytes, start, family.heading)
    )
      return start;
    const nameAt = start + text.length - family.name.length;
    this.help = help;
    this.enter(family, family.name, nameAt);
    return nameAt;
  }

  /** Gives where the lines of a name that is of no use end. */
  private skipLines(from: number, lastEnd: number): number {
    let start = from;
    while (start <= lastEnd && this.hasSameName(start, lastEnd)) {
      const end = this.bytes.indexOf(NEWLINE, start);
      this.count.add(this.bytes, start, end);
      start = end + 1;
    }
    return start;
  }

  private isZero(valueStart: number, end: number): boolean {
    return end + 1 - valueStart === ZERO.length && this.view.getInt32(valueStart) === ZERO_WORD;
  }

  private readLine(start: number, end: number): void {
    this.count.add(this.bytes, start, end);
    this.readContent(start, end);
  }

  private readContent(start: number, end: number): void {
    if (start === end) return;
    if (!this.hasSameName(start, end)) {
      const line = this.textOf(start, end);
      if (line.startsWith('#')) {
        if (!line.startsWith('# HELP ')) return;
        this.help = line.slice(7);
        this.helpAt = start;
        this.helpLine = this.count.lines;
        return;
      }
      const name = NAME.exec(line)?.[0];
      if (!name) {
        const indent = BLANK.exec(line)?.[0].length;
        if (!indent) throw this.count.unreadable(line);
        return this.readContent(start + indent, end);
      }
      this.readName(name, start, line.slice(name.length));
    }
    this.helpAt = -1;
    if (this.family) this.readSample(this.family, start + this.name.length, end);
  }

  private hasSameName(start: number, end: number): boolean {
    const { view, at, length } = this.name;
    if (length === 0 || start + length >= end) return false;
    const next = this.view.getUint8(start + length);
    return (
      (next === OPENING_BRACE || next === SPACE) && sameBytes(this.view, start, view, at, length)
    );
  }

  private readName(name: string, at: number, rest: string): void {
    const { help, helpAt } = this;
    const described = help.slice(0, help.indexOf(' '));
    // Exporter 0.x writes a counter's HELP line with a `_total` that its series may lack.
    const isDescribed = described === name || withoutSuffix(described) === withoutSuffix(name);
    const family = this.families.named(name, isDescribed ? help.slice(described.length) : '');
    // Enough to tell prose from metrics, without reading any labels.
    if (!family) this.valueOf(rest.slice(rest.lastIndexOf('}') + 1));
    else if (!family.heading && helpAt >= 0 && at - helpAt < LONGEST_HEADING) {
      const text = Buffer.from(this.bytes.subarray(helpAt, at + name.length));
      family.heading = { text, lines: this.count.lines - this.helpLine, help };
    }
    this.enter(family, name, at);
  }

  private enter(family: Family | undefined, name: string, at: number): void {
    this.name = { view: this.view, at, length: name.length };
    this.lastName = name;
    this.family = family;
    this.count.sawSeries = true;
    if (!family) return;
    let lines = this.gathered.get(family);
    if (!lines) {
      lines = this.last.families.get(family) ?? new FamilyLines(family.layout);
      lines.begin();
      this.gathered.set(family, lines);
    }
    this.current = lines;
  }

  private readSample(family: Family, start: number, end: number): void {
    const { view } = this;
    let labelsEnd = end;
    while (labelsEnd > start && view.getUint8(labelsEnd - 1) !== CLOSING_BRACE) labelsEnd--;
    const labelBytes = this.textOf(start, labelsEnd);
    const expected = this.current.takeExpected(labelBytes);
    const series = expected ?? this.families.seriesOf(family, labelBytes);
    if (!series) throw this.count.unreadable();
    if (!expected) this.current.insert(series);
    if (series.isOfUse) this.takeValue(this.textOf(labelsEnd, end));
    else series.isIdle &&= this.isZero(labelsEnd, end);
  }

  private takeValue(text: string): void {
    const slot = this.current.slot();
    this.current.values[slot] = this.valueOf(text);
    this.current.count++;
  }

  private valueOf(text: string): number {
    const word = VALUE_AND_TIME.exec(text)?.[1];
    if (word === undefined) throw this.count.unreadable();
    return Number(word.replace(/inf.*/i, 'Infinity'));
  }
}
