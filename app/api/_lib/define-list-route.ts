import { z } from 'zod';
import {
  arrange,
  csvCell,
  holdsData,
  sortedField,
  valueOf,
  type CellValue,
  type Field,
} from '@/app/_lib/table-state';
import { InputError } from '@/lib/model/input-error';
import type { ClusterScope } from '@/lib/queries/scope';
import { toCsv } from '@/lib/text/csv';
import { bomQuery, csvReply } from './csv-reply';
import {
  defineClusterRoute,
  type ClusterRouteOptions,
  type NoQuery,
  type QueryOf,
  type Route,
} from './define-route';
import { nextCursor, pagingQuery, readCursor, writeCursor } from './paging';
import { anyNameParam, nameParam } from './schemas';

export const listQuery = {
  q: anyNameParam.optional().describe('Words that an entry must hold, as on its page.'),
  sort: nameParam
    .optional()
    .describe('A field, or a column of the CSV file, after `-` for descending.'),
  ...pagingQuery,
  format: z.enum(['json', 'csv']).default('json').describe('`csv` gives the whole list as a file.'),
  ...bomQuery,
};

interface List<Row> {
  /** All of them, in their natural order. */
  rows: Row[];
  /** Those of its table, which decide what a search finds and how it sorts. */
  columns: Field<NoInfer<Row>>[];
  /** Lines that end a CSV file, by column, to say what the list lacks. */
  remarks?: Record<string, string>[];
}

interface ListShape<Item extends z.ZodObject, Row, Name extends string = string> {
  /** The key of the list in the reply. */
  name: Name;
  /** The CSV file's name, if it is not that. */
  file?: string;
  item: Item;
  /** Needed where a row is not an item as it stands. */
  toItem?: (row: Row) => z.input<Item>;
}

function toCell(value: unknown): CellValue {
  if (Array.isArray(value) && value.every((part) => typeof part !== 'object'))
    return value.join(' ');
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : (value as CellValue);
}

/** A page of the list, or a CSV file of it: the item's fields, then the table's other columns. */
export function listReply<Item extends z.ZodObject, Row, Name extends string>(
  { name, file = name, item, toItem = (row) => row as z.input<Item> }: ListShape<Item, Row, Name>,
  { rows, columns, remarks = [] }: List<Row>,
  query: QueryOf<typeof listQuery>,
  cursor: ReturnType<typeof readCursor>,
) {
  const keys = Object.keys(item.shape);
  const others = columns.filter((column) => holdsData(column) && !keys.includes(column.key));
  // A field without a column sorts, but is not searched: the table would not find its rows.
  const sortable = [
    ...columns,
    ...keys.map((key) => ({ key, value: (row: Row) => toCell(item.parse(toItem(row))[key]) })),
  ];
  if (query.sort && !sortedField(sortable, query.sort)) {
    const known = [...keys, ...others.map(({ key }) => key)].join(', ');
    throw new InputError('invalid-parameter', `sort: Expected one of ${known}.`);
  }
  const found = arrange(arrange(rows, columns, { q: query.q }), sortable, { sort: query.sort });

  if (query.format === 'csv') {
    const lines = found.map((row) => {
      const fields = item.parse(toItem(row));
      return [
        ...keys.map((key) => toCell(fields[key])),
        ...others.map((column) => valueOf(column, row)),
      ].map(csvCell);
    });
    const header = [...keys, ...others.map(({ key }) => key)];
    const closing = remarks.map((remark) => header.map((key) => remark[key]));
    return csvReply(file, toCsv([header, ...lines, ...closing]), query);
  }
  const end = cursor.position + query.limit;
  const items = found.slice(cursor.position, end).map((row) => toItem(row));
  return {
    ...({ [name]: items } as Record<Name, typeof items>),
    nextCursor: end < found.length ? writeCursor({ ...cursor, position: end }) : null,
  };
}

interface ListDefinition<Item extends z.ZodObject, Row, Shape extends z.ZodRawShape>
  extends ListShape<Item, Row>, ClusterRouteOptions {
  summary: string;
  query?: Shape;
  load: (
    context: ClusterScope & { query: QueryOf<Shape>; params: Record<string, string> },
  ) => Promise<List<Row>>;
}

/** A cluster's list, with search, sort, paging and CSV. */
export function defineListRoute<
  Item extends z.ZodObject,
  Row = z.input<Item>,
  Shape extends z.ZodRawShape = NoQuery,
>(
  list: ListDefinition<Item, Row, Shape> &
    (Row extends z.input<Item> ? unknown : { toItem: unknown }),
): Route {
  return defineClusterRoute({
    summary: list.summary,
    isUnshared: list.isUnshared,
    query: { ...list.query, ...listQuery },
    reply: z.object({ [list.name]: z.array(list.item), nextCursor }),
    alsoServes: ['text/csv'],
    load: async ({ query, ...context }) => {
      const cursor = readCursor(query.cursor, context.range);
      const loaded = await list.load({
        ...context,
        range: cursor.range,
        query: query as typeof query & QueryOf<Shape>,
      });
      return listReply(list, loaded, query, cursor);
    },
  });
}
