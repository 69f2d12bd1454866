import type { Limits } from '@/lib/model/cluster-settings';
import { formatBytes, formatNumber } from '@/lib/model/units';
import { htmlPage, pastLimit, ScrapeError } from '../scrape-error';
import { withoutSuffix } from '../safe-name';
import { sameBytes, viewOf } from './bytes';
import {
  type Families,
  familiesFor,
  type Family,
  type Layout,
  type Meanings,
  type Series,
} from './families';
import { FamilyLines } from './family-lines';
import { plainValue } from './plain-value';

interface FamilySamples {
  series: readonly Meanings[];
  values: number[];
}

/** The series of a page that may have a meaning. */
export type Page = Map<Family, FamilySamples>;

/** How an endpoint's last page was laid out. A scanner goes by it, and brings it up to date. */
export type Layouts = Map<Family, Layout>;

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

/**
 * Reads Prometheus text as it arrives, and holds only what is wanted. Most lines are known by
 * comparing bytes. Others are cut out as Latin-1; only the labels of new series are decoded as UTF-8.
 */
export class PageScanner {
  private readonly gathered = new Map<Family, FamilyLines>();
  private unfinished = '';
  private lines = 0;
  private sawSeries = false;
  private help = '';
  private lastName = '';
  private bytes: Buffer = Buffer.of();
  private view = viewOf(this.bytes);
  /** Where the name of the previous series stands. */
  private name = { view: this.view, at: 0, length: 0 };
  private family: Family | undefined;
  private current = new FamilyLines();

  constructor(
    private readonly limits: Limits,
    private readonly families: Families = familiesFor(),
    private readonly layouts: Layouts = new Map(),
  ) {}

  /** It keeps nothing of the chunk. */
  write(chunk: Buffer): void {
    let start = 0;
    const firstEnd = this.unfinished ? chunk.indexOf(NEWLINE) : -1;
    if (firstEnd >= 0) {
      this.finishLine(chunk.toString('latin1', 0, firstEnd));
      start = firstEnd + 1;
    }
    this.bytes = chunk;
    this.view = viewOf(chunk);
    const lastEnd = chunk.lastIndexOf(NEWLINE);
    while ((start = this.readExpected(start, lastEnd)) <= lastEnd) {
      const end = chunk.indexOf(NEWLINE, start);
      this.readLine(start, end);
      start = end + 1;
    }
    this.name = { ...this.name, view: viewOf(Buffer.from(this.lastName, 'latin1')), at: 0 };
    this.unfinished += this.textOf(start, chunk.length);
    if (this.unfinished.length > this.limits.lineBytes) throw this.tooLong(this.unfinished);
  }

  end(): Page {
    if (this.unfinished) this.finishLine('');
    const page: Page = new Map();
    this.layouts.clear();
    this.gathered.forEach((lines, family) => {
      const layout = (family.layout = lines.layout());
      this.layouts.set(family, layout);
      page.set(family, { series: layout.series, values: lines.values });
    });
    return page;
  }

  /** How the text that has arrived ends. Ask before `end`. */
  ending(): Ending {
    const isMidLine = this.sawSeries ? this.unfinished.trim() !== '' : NAME.test(this.unfinished);
    return { isMidLine, hasHelp: this.help !== '', lastName: this.lastName };
  }

  private textOf(start: number, end: number): string {
    return this.bytes.toString('latin1', start, end);
  }

  private finishLine(rest: string): void {
    this.bytes = Buffer.from(this.unfinished + rest, 'latin1');
    this.view = viewOf(this.bytes);
    this.unfinished = '';
    this.readLine(0, this.bytes.length);
  }

  /** Reads on for as long as the family's lines are those of the page before, and gives where that ends. */
  private readExpected(from: number, lastEnd: number): number {
    if (!this.family) return from;
    const { bytes, view, current } = this;
    const { lines } = current.expected;
    let start = from;
    while (current.next < lines.length) {
      const series = lines[current.next] as Series;
      const valueStart = start + series.length;
      const isDue =
        valueStart < lastEnd &&
        bytes[valueStart] === SPACE &&
        sameBytes(view, start, series.bytes, 0, series.length);
      if (!isDue) break;
      let end = valueStart + 1;
      while (bytes[end] !== NEWLINE && bytes[end] !== CLOSING_BRACE) end++;
      if (bytes[end] !== NEWLINE) break;
      this.countLine(start, end);
      if (series.isOfUse) this.takeValue(valueStart, end);
      current.next++;
      start = end + 1;
    }
    return start;
  }

  private readLine(start: number, end: number): void {
    this.countLine(start, end);
    this.readContent(start, end);
  }

  private countLine(start: number, end: number): void {
    if (end - start > this.limits.lineBytes) throw this.tooLong(this.textOf(start, end));
    if (++this.lines > this.limits.seriesPerBroker) {
      throw pastLimit(`over ${formatNumber(this.limits.seriesPerBroker)} lines`, 'seriesPerBroker');
    }
  }

  private readContent(start: number, end: number): void {
    if (start === end) return;
    if (!this.hasSameName(start, end)) {
      const line = this.textOf(start, end);
      if (line.startsWith('#')) {
        if (line.startsWith('# HELP ')) this.help = line.slice(7);
        return;
      }
      const name = NAME.exec(line)?.[0];
      if (!name) {
        const indent = BLANK.exec(line)?.[0].length;
        if (!indent) throw this.unreadable(line);
        return this.readContent(start + indent, end);
      }
      this.name = { view: this.view, at: start, length: name.length };
      this.enterFamily(name, line.slice(name.length));
    }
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

  private enterFamily(name: string, rest: string): void {
    this.lastName = name;
    const described = this.help.slice(0, this.help.indexOf(' '));
    // Exporter 0.x writes a counter's HELP line with a `_total` that its series may lack.
    const isDescribed = described === name || withoutSuffix(described) === withoutSuffix(name);
    this.family = this.families.named(name, isDescribed ? this.help.slice(described.length) : '');
    if (!this.family) {
      // Enough to tell prose from metrics, without reading any labels.
      this.valueOf(rest.slice(rest.lastIndexOf('}') + 1));
    } else {
      const expected = this.layouts.get(this.family) ?? this.family.layout;
      this.current = this.gathered.get(this.family) ?? new FamilyLines(expected);
      this.gathered.set(this.family, this.current);
    }
    this.sawSeries = true;
  }

  private readSample(family: Family, start: number, end: number): void {
    const { view } = this;
    let labelsEnd = end;
    while (labelsEnd > start && view.getUint8(labelsEnd - 1) !== CLOSING_BRACE) labelsEnd--;
    const series = this.families.seriesOf(family, this.textOf(start, labelsEnd));
    if (!series) throw this.unreadable('');
    this.current.add(series);
    if (series.isOfUse) this.takeValue(labelsEnd, end);
  }

  private takeValue(valueStart: number, end: number): void {
    this.current.values.push(
      plainValue(this.bytes, valueStart, end) ?? this.valueOf(this.textOf(valueStart, end)),
    );
  }

  private valueOf(text: string): number {
    const word = VALUE_AND_TIME.exec(text)?.[1];
    if (word === undefined) throw this.unreadable('');
    return Number(word.replace(/inf.*/i, 'Infinity'));
  }

  private foreignPage(line: string): ScrapeError | null {
    if (this.sawSeries) return null;
    if (/^\s*</.test(line)) return htmlPage();
    if (!/^\s*(\{\s*("|$)|\[\s*(\{|$))/.test(line)) return null;
    return new ScrapeError(
      'wrong-protocol',
      'answered with JSON, not Prometheus text. If it is Jolokia, its path must end in /jolokia.',
    );
  }

  private tooLong(line: string): ScrapeError {
    const what = `a line of over ${formatBytes(this.limits.lineBytes)}`;
    return this.foreignPage(line) ?? pastLimit(what, 'lineLength');
  }

  /** The line is not quoted: a server may echo the credentials that it was sent. */
  private unreadable(line: string): ScrapeError {
    const message = `sent a page whose line ${this.lines} is not Prometheus text.`;
    return this.foreignPage(line) ?? new ScrapeError('garbled', message);
  }
}
