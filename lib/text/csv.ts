import { asEscape } from './visible-name';

type Cell = string | number | boolean | null | undefined;

/** A spreadsheet runs text that starts like this as a formula, unless an apostrophe comes first. */
const FORMULA_START = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** Readers stop at a NUL, terminals act on an escape, and UTF-8 has no lone surrogate. */
const UNWRITABLE = /(?![\t\r\n])[\p{Cc}\p{Cs}]/gu;

function csvField(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = (FORMULA_START.test(cell) ? `'${cell}` : cell).replace(UNWRITABLE, asEscape);
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** RFC 4180. What was not measured is an empty field. */
export const toCsv = (rows: readonly (readonly Cell[])[]): string =>
  rows.map((row) => `${row.map(csvField).join(',')}\r\n`).join('');

/** Without this first, Excel reads UTF-8 as the system's code page. Scripts mostly trip over it. */
export const BYTE_ORDER_MARK = '\ufeff';
