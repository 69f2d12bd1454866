import { ArrowDown, ArrowUp } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { changeQuery, type Query } from '@/app/_lib/search-params';
import { shortName } from '@/app/_lib/short-name';
import {
  arrange,
  csvCell,
  holdsData,
  isWords,
  pageOf,
  sortedField,
  tableParams,
  valueOf,
  type Field,
} from '@/app/_lib/table-state';
import { formatCount } from '@/lib/model/units';
import { toCsv } from '@/lib/text/csv';
import { Measured } from '../figures';
import { Link } from '../link';
import { Prose } from '../prose';
import { SourceNote } from '../source-note';
import { Time } from '../time';
import { CsvButton } from './csv-button';
import { CsvLink } from './csv-link';
import { Pager } from './pager';
import { SearchBox } from './search-box';

/** Declared once for a list: its table, its search and its route's CSV all follow. */
export interface Column<Row> extends Field<Row> {
  /** Without one it is searched and exported, but not drawn. */
  label?: string;
  /** Draws it, where its text, figure or time is not enough. */
  cell?: (row: Row) => ReactNode;
  source?: string;
  /** It answers what the table is opened for. On a phone it comes right after the first, the row's name. */
  answers?: boolean;
}

interface DataTableProps<Row> {
  /** Singular, such as "client". */
  noun: string;
  /** What the rows are counted as, where one of `noun` has several. */
  countedAs?: string;
  /** In their natural order, which holds until the reader sorts. */
  rows: Row[];
  columns: Column<Row>[];
  query: Query;
  /** Needed when a page has several tables. */
  id?: string;
  /** The list route that has the same rows and columns. Without one, the file comes with the page. */
  csv?: string;
  pageSize?: number;
  filters?: ReactNode;
}

const FEW_ROWS = 8;

function cellOf<Row>({ cell, value, text, format }: Column<Row>, row: Row): ReactNode {
  if (cell) return cell(row);
  const content = (text ?? value)?.(row);
  if (isWords(content)) return <Prose>{content}</Prose>;
  if (content instanceof Date) return <Time at={content.getTime()} />;
  if (!format) return content;
  return <Measured value={typeof content === 'number' ? content : null} format={format} />;
}

function csvOf<Row>(rows: Row[], columns: Column<Row>[]): string {
  const fields = columns.filter(holdsData);
  return toCsv([
    fields.map(({ key }) => key),
    ...rows.map((row) => fields.map((field) => csvCell(valueOf(field, row)))),
  ]);
}

/** Searches, sorts and pages on the server, with its state in the URL. */
export function DataTable<Row extends object>({
  noun,
  countedAs = noun,
  rows,
  columns,
  query,
  id,
  csv,
  pageSize = 50,
  filters,
}: DataTableProps<Row>) {
  const params = tableParams(id);
  const [search, sort = ''] = [query[params.search], query[params.sort]];
  const found = arrange(rows, columns, { q: search, sort });
  const shown = pageOf(found, query[params.page], pageSize);
  const drawn = columns.filter(({ label }) => label !== undefined);
  const answering = drawn.slice(1).filter(({ answers }) => answers);
  const rank = (column: Column<Row>) =>
    column === drawn[0] ? 'row-name' : answering.includes(column) ? 'row-answer' : '';
  const sources = drawn.flatMap(({ label, source }) => (source ? [`${label}: ${source}`] : []));
  const searchable = rows.length > FEW_ROWS || search !== undefined;

  function heading(column: Column<Row>) {
    const { key, label, format } = column;
    const order = sort === key ? 'ascending' : sort === `-${key}` ? 'descending' : undefined;
    const cycle = format ? [`-${key}`, key] : [key, `-${key}`];
    const Arrow = order === 'ascending' ? ArrowUp : ArrowDown;
    const href = changeQuery(query, {
      [params.sort]: cycle[cycle.indexOf(sort) + 1],
      [params.page]: null,
    });
    return (
      <th
        key={key}
        scope="col"
        aria-sort={order}
        className={`${rank(column)} ${format ? 'text-right' : ''}`}
      >
        {holdsData(column) ? (
          <Link
            href={href}
            scroll={false}
            className={`hover:text-ink inline-flex items-center gap-1 ${order ? 'text-ink' : ''}`}
          >
            {label}
            {order && <Arrow aria-hidden className="size-3" />}
          </Link>
        ) : (
          label
        )}
      </th>
    );
  }

  return (
    <div className="card">
      <div className="flex flex-wrap items-center gap-2 border-b px-3 py-2 print:hidden">
        <SearchBox id={id} label={`Search ${noun}s`} isNeeded={searchable} />
        {filters}
        <span className="text-muted mr-auto text-xs">{formatCount(shown.total, countedAs)}</span>
        {sources.length > 0 && <SourceNote source={sources.join('\n\n')} />}
        {csv ? (
          <CsvLink route={csv} q={search} sort={sortedField(columns, sort) && sort} />
        ) : (
          <CsvButton name={id ?? `${noun}s`} csv={csvOf(found, columns)} />
        )}
      </div>
      <div
        role="region"
        aria-label={`Table of ${noun}s`}
        tabIndex={0}
        className="scrolls-sideways relative rounded-b-lg"
      >
        <table className="data-table" style={{ '--columns': drawn.length } as CSSProperties}>
          <thead>
            <tr>{drawn.map(heading)}</tr>
          </thead>
          <tbody>
            {shown.rows.map((row, index) => (
              <tr key={index} className="hover:bg-sunken/60">
                {drawn.map((column) => (
                  <td
                    key={column.key}
                    className={`${rank(column)} ${column.format ? 'text-right' : 'sm:first:min-w-32'}`}
                  >
                    {cellOf(column, row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {shown.total === 0 && (
        <p className="text-muted border-t px-3 py-8 text-center wrap-anywhere">
          {search
            ? `No ${noun} matches “${shortName(search)}”. Try fewer letters, or a longer range.`
            : `No ${noun} in this range. Try a longer one.`}
        </p>
      )}
      <Pager id={id} query={query} shown={shown} />
    </div>
  );
}
