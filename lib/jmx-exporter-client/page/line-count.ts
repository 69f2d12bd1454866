import type { Limits } from '@/lib/model/cluster-settings';
import { formatBytes, formatNumber } from '@/lib/model/units';
import { htmlPage, pastLimit, ScrapeError } from '../scrape-error';

/** A part of a page that may come again byte for byte, and the line breaks in it. */
export interface KnownText {
  text: Buffer;
  lines: number;
}

/** Counts a page's lines, holds them to the limits, and says what is wrong with the one reached. */
export class LineCount {
  lines = 0;
  sawSeries = false;

  constructor(private readonly limits: Limits) {}

  add(bytes: Buffer, start: number, end: number): void {
    const { lineBytes, seriesPerBroker } = this.limits;
    if (end - start > lineBytes) this.checkLength(bytes.toString('latin1', start, end));
    if (++this.lines > seriesPerBroker)
      throw pastLimit(`over ${formatNumber(seriesPerBroker)} lines`, 'seriesPerBroker');
  }

  /** Counts the lines of a known text if it stands here, and could break no limit. */
  passOver(bytes: Buffer, start: number, { text, lines }: KnownText): boolean {
    const end = start + text.length;
    const fits =
      end <= bytes.length &&
      text.length <= this.limits.lineBytes &&
      this.lines + lines <= this.limits.seriesPerBroker;
    if (!fits || text.compare(bytes, start, end) !== 0) return false;
    this.lines += lines;
    return true;
  }

  checkLength(line: string): void {
    if (line.length <= this.limits.lineBytes) return;
    const what = `a line of over ${formatBytes(this.limits.lineBytes)}`;
    throw this.foreignPage(line) ?? pastLimit(what, 'lineLength');
  }

  /** The line is not quoted: a server may echo the credentials that it was sent. */
  unreadable(line = ''): ScrapeError {
    const message = `sent a page whose line ${this.lines} is not Prometheus text.`;
    return this.foreignPage(line) ?? new ScrapeError('garbled', message);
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
}
