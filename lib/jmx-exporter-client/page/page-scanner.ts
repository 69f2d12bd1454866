import type { Limits } from '@/lib/model/cluster-settings';
import { formatBytes, formatNumber } from '@/lib/model/units';
import { htmlPage, pastLimit, ScrapeError } from '../scrape-error';
import { type Family, familyNamed, type Series, seriesOf } from './families';

export interface FamilySamples {
  series: Series[];
  values: number[];
  /** The MBean attribute that the HELP line names. */
  attribute: string | undefined;
}

/** The series of a page that some dialect has a meaning for. */
export type Page = Map<Family, FamilySamples>;

const NAME = /[a-zA-Z_:][\w:]*(?=[{ \t])/y;
const VALUE_AND_TIME = /^[ \t]+(\S+)(?:[ \t]+-?[\d.]+)?\s*$/;
const HELP_ATTRIBUTE = /(?:,attribute=|><[^>]*>)([\w-]+)\)?\s*$/;
const NOT_FINITE = /^[+-]?(nan|inf|infinity)$/i;
const BLANK = /^(?:[ \t\r]|\xef\xbb\xbf)+/;
const [HASH, SPACE, OPENING_BRACE, CLOSING_BRACE] = [35, 32, 123, 125];

/**
 * Reads Prometheus text as it arrives, and holds only what is wanted. Bytes are scanned as
 * Latin-1, which costs a copy; only the labels of new series are decoded as UTF-8.
 */
export class PageScanner {
  private readonly page: Page = new Map();
  private unfinished = '';
  private lines = 0;
  private sawSeries = false;
  private help = '';
  private name = '';
  private family: Family | undefined;
  private samples: FamilySamples | undefined;

  constructor(private readonly limits: Limits) {}

  write(chunk: Buffer): void {
    const text = chunk.toString('latin1');
    let start = 0;
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', start)) {
      if (this.unfinished) this.finishLine(text.slice(0, end));
      else this.readLine(text, start, end);
      start = end + 1;
    }
    this.unfinished += text.slice(start);
    if (this.unfinished.length > this.limits.lineBytes) throw this.tooLong(this.unfinished);
  }

  end(): Page {
    if (this.unfinished) this.finishLine('');
    return this.page;
  }

  private finishLine(rest: string): void {
    const line = this.unfinished + rest;
    this.unfinished = '';
    this.readLine(line, 0, line.length);
  }

  private readLine(text: string, start: number, end: number): void {
    if (end - start > this.limits.lineBytes) throw this.tooLong(text.slice(start, end));
    if (++this.lines > this.limits.seriesPerBroker) {
      throw pastLimit(`over ${formatNumber(this.limits.seriesPerBroker)} lines`, 'seriesPerBroker');
    }
    if (start < end) this.readContent(text, start, end);
  }

  private readContent(text: string, start: number, end: number): void {
    if (text.charCodeAt(start) === HASH) {
      if (text.startsWith('# HELP ', start)) this.help = text.slice(start + 7, end);
      return;
    }
    const nameEnd = start + this.name.length;
    const next = text.charCodeAt(nameEnd);
    const isSameName =
      (next === OPENING_BRACE || next === SPACE) &&
      this.sawSeries &&
      text.substring(start, nameEnd) === this.name;
    if (!isSameName) {
      NAME.lastIndex = start;
      const name = NAME.exec(text)?.[0];
      if (!name) return this.readOddLine(text.slice(start, end));
      this.enterFamily(name, text.slice(start + name.length, end));
    }
    if (this.family) this.readSample(this.family, text, start + this.name.length, end);
  }

  private readOddLine(line: string): void {
    const trimmed = line.replace(BLANK, '');
    if (trimmed === line) throw this.unreadable(line);
    if (trimmed) this.readContent(trimmed, 0, trimmed.length);
  }

  private enterFamily(name: string, rest: string): void {
    this.name = name;
    this.family = familyNamed(name);
    if (!this.family) {
      // Enough to tell prose from metrics, without reading any labels.
      this.valueOf(rest.slice(rest.lastIndexOf('}') + 1));
    } else {
      const described = this.help.startsWith(`${name} `) ? this.help : '';
      const attribute = HELP_ATTRIBUTE.exec(described.slice(-100))?.[1];
      this.samples = this.page.get(this.family) ?? { series: [], values: [], attribute };
      this.page.set(this.family, this.samples);
    }
    this.sawSeries = true;
  }

  private readSample(family: Family, text: string, start: number, end: number): void {
    let valueStart = end;
    while (valueStart > start && text.charCodeAt(valueStart - 1) !== CLOSING_BRACE) valueStart--;
    const labels = text.substring(start, valueStart);
    const series = seriesOf(family, labels.charCodeAt(0) === SPACE ? labels.trimStart() : labels);
    if (!series) throw this.unreadable('');
    if (series.meanings.length === 0 && !family.isStatus) return;
    this.samples?.series.push(series);
    this.samples?.values.push(this.valueOf(text.substring(valueStart, end)));
  }

  private valueOf(text: string): number {
    if (text === ' NaN') return NaN;
    const plain = Number(text);
    // Number() reads blank text as zero.
    if (Number.isFinite(plain) && text.charCodeAt(text.length - 1) > SPACE) return plain;
    const word = VALUE_AND_TIME.exec(text)?.[1] ?? 'none';
    if (NOT_FINITE.test(word)) return NaN;
    if (Number.isNaN(Number(word))) throw this.unreadable('');
    return Number(word);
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
    return this.foreignPage(line) ?? pastLimit(what, 'lineBytes');
  }

  /** The line is not quoted: a server may echo the credentials that it was sent. */
  private unreadable(line: string): ScrapeError {
    const message = `sent a page whose line ${this.lines} is not Prometheus text.`;
    return this.foreignPage(line) ?? new ScrapeError('garbled', message);
  }
}
