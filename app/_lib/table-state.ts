import type { Query } from './search-params';

export type CellValue = string | number | boolean | null | undefined;

export interface Field<Row> {
  key: string;
  value: (row: Row) => CellValue;
}

const collator = new Intl.Collator('en', { numeric: true });

/** Keeps rows that hold every word in one of their text fields, in any letter case. */
export function searchRows<Row>(rows: Row[], fields: Field<Row>[], search = ''): Row[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return rows;
  return rows.filter((row) => {
    const texts = fields
      .map(({ value }) => value(row))
      .filter((value) => typeof value === 'string');
    const text = texts.join('\n').toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** `sort` is a field's key, after a `-` for descending. What was not measured comes last either way. */
export function sortRows<Row>(rows: Row[], fields: Field<Row>[], sort = ''): Row[] {
  const field = fields.find(({ key }) => key === sort.replace(/^-/, ''));
  if (!field) return rows;
  const direction = sort.startsWith('-') ? -1 : 1;
  return rows.toSorted((first, second) => {
    const [a, b] = [field.value(first), field.value(second)];
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    return (
      direction * (typeof a === 'string' ? collator.compare(a, String(b)) : Number(a) - Number(b))
    );
  });
}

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
