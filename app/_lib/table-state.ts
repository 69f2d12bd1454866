import type { Words } from '@/lib/model/words';
import { bareName } from '@/lib/text/pasted-name';
import { plainText } from '@/lib/text/plain-text';
import { visibleName } from '@/lib/text/visible-name';
import type { Query } from './search-params';

export type CellValue = Words | Date | number | boolean | null | undefined;

/** What a list knows of a column, whether it is drawn as a table or written as a file. */
export interface Field<Row> {
  /** Its name in `sort` and in a CSV file. Where the API has a field for it, that field's. */
  key: string;
  /** What a CSV file holds; by default `text`. */
  value?: (row: Row) => CellValue;
  /** What the reader sees, where that is not the value. */
  text?: (row: Row) => Words;
  /** By default the value. */
  sortKey?: (row: Row) => CellValue;
  /** Makes it a column of figures, which are not searched. */
  format?: (value: number) => string;
}

export const isWords = (value: CellValue): value is Words =>
  typeof value === 'string' || (typeof value === 'object' && value !== null && 'parts' in value);

export const holdsData = <Row>({ value, text }: Field<Row>): boolean => Boolean(value ?? text);

export const valueOf = <Row>({ value, text }: Field<Row>, row: Row): CellValue =>
  (value ?? text)?.(row);

export function csvCell(value: CellValue) {
  if (value instanceof Date) return value.toISOString();
  return isWords(value) ? plainText(value) : value;
}

const collator = new Intl.Collator('en', { numeric: true });
const folded = (text: string) => visibleName(text).normalize().toLowerCase();

/** Keeps rows that hold every word in their texts, in any letter case. A word may be a pasted name. */
function searchRows<Row>(rows: Row[], fields: Field<Row>[], search = ''): Row[] {
  const words = bareName(search)
    .split(/\s+/)
    .map((word) => folded(bareName(word, { isUser: true })))
    .filter(Boolean);
  if (words.length === 0) return rows;
  const searched = fields.filter(({ format }) => !format);
  return rows.filter((row) => {
    const texts = searched.flatMap(({ value, text }) => [value?.(row), text?.(row)]);
    const text = folded(texts.filter(isWords).map(plainText).join(' '));
    return words.every((word) => text.includes(word));
  });
}

/** `sort` is a field's key, after a `-` for descending. */
export const sortedField = <Row>(fields: Field<Row>[], sort = ''): Field<Row> | undefined =>
  fields.find((field) => holdsData(field) && field.key === sort.replace(/^-/, ''));

/** What was not measured comes last either way. */
function sortRows<Row>(rows: Row[], fields: Field<Row>[], sort = ''): Row[] {
  const field = sortedField(fields, sort);
  if (!field) return rows;
  const direction = sort.startsWith('-') ? -1 : 1;
  return rows
    .map((row) => {
      const key = field.sortKey ? field.sortKey(row) : valueOf(field, row);
      return { row, key: isWords(key) ? plainText(key) : key };
    })
    .sort(({ key: a }, { key: b }) => {
      if (a == null || b == null) return Number(a == null) - Number(b == null);
      const order = typeof a === 'string' ? collator.compare(a, String(b)) : Number(a) - Number(b);
      return direction * order;
    })
    .map(({ row }) => row);
}

/** The rows of a list and their order, for its table, its JSON and its CSV alike. */
export const arrange = <Row>(
  rows: Row[],
  fields: Field<Row>[],
  { q, sort }: { q?: string; sort?: string },
): Row[] => sortRows(searchRows(rows, fields, q), fields, sort);

/** A page past the end is the last one, since a live list may shrink under its reader. */
export function pageOf<Row>(rows: Row[], pageText: Query[string], size: number) {
  const pages = Math.max(1, Math.ceil(rows.length / size));
  const page = Math.min(Math.max(Math.trunc(Number(pageText)) || 1, 1), pages);
  const start = (page - 1) * size;
  return { rows: rows.slice(start, start + size), page, pages, start, total: rows.length };
}

/** The URL's names for a table's state; an id keeps several tables on one page apart. */
export function tableParams(id?: string) {
  const prefix = id ? `${id}.` : '';
  return { search: `${prefix}q`, sort: `${prefix}sort`, page: `${prefix}page` };
}

/** Those of a page's table without an id. */
export const TABLE_PARAMETERS = Object.values(tableParams());
