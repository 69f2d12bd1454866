import { ArrowDown, ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { changeQuery, type Query } from '@/app/_lib/search-params';
import { pageOf, searchRows, sortRows, tableParams, type CellValue } from '@/app/_lib/table-state';
import { formatCount } from '@/lib/model/units';
import { Measured } from '../figures';
import { Link } from '../link';
import { SourceNote } from '../source-note';
import { CsvLink } from './csv-link';
import { Pager } from './pager';
import { SearchBox } from './search-box';

export interface Column<Row> {
  /** Where the API has a field for it, that field's name, so that the CSV sorts alike. */
  key: string;
  label: string;
  /** What is sorted and, if it is text, searched. */
  value?: (row: Row) => CellValue;
  /** Makes it a column of figures: set right, largest first, and a dash where not measured. */
  format?: (value: number) => string;
  cell?: (row: Row) => ReactNode;
  source?: string;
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
  /** The API list route that has the same rows. */
  csv?: string;
  pageSize?: number;
  filters?: ReactNode;
}

const FEW_ROWS = 8;

function cellOf<Row>({ cell, value, format }: Column<Row>, row: Row): ReactNode {
  if (cell) return cell(row);
  const content = value?.(row);
  if (!format) return content;
  return <Measured value={typeof content === 'number' ? content : null} format={format} />;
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
  const fields = columns.flatMap(({ key, value }) => (value ? [{ key, value }] : []));
  const shown = pageOf(
    sortRows(searchRows(rows, fields, search), fields, sort),
    query[params.page],
    pageSize,
  );
  const sources = columns.flatMap(({ label, source }) => (source ? [`${label}: ${source}`] : []));
  const searchable = rows.length > FEW_ROWS || Boolean(search);

  function heading({ key, label, value, format }: Column<Row>) {
    const order = sort === key ? 'ascending' : sort === `-${key}` ? 'descending' : undefined;
    const cycle = format ? [`-${key}`, key] : [key, `-${key}`];
    const Arrow = order === 'ascending' ? ArrowUp : ArrowDown;
    const href = changeQuery(query, {
      [params.sort]: cycle[cycle.indexOf(sort) + 1],
      [params.page]: null,
    });
    return (
      <th key={key} scope="col" aria-sort={order} className={format && 'text-right'}>
        {value ? (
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
      {(searchable || csv || filters || sources.length > 0) && (
        <div className="flex flex-wrap items-center gap-2 border-b px-3 py-2 print:hidden">
          {searchable && <SearchBox id={id} label={`Search ${noun}s`} />}
          {filters}
          <span className="text-muted mr-auto text-xs">{formatCount(shown.total, countedAs)}</span>
          {sources.length > 0 && <SourceNote source={sources.join('\n\n')} />}
          {csv && (
            <CsvLink
              route={csv}
              query={{
                q: search,
                sort: rows[0] && sort.replace(/^-/, '') in rows[0] ? sort : null,
              }}
            />
          )}
        </div>
      )}
      <div
        role="region"
        aria-label={`Table of ${noun}s`}
        tabIndex={0}
        className="scrolls-sideways relative rounded-b-lg"
      >
        <table className="data-table">
          <thead>
            <tr>{columns.map(heading)}</tr>
          </thead>
          <tbody>
            {shown.rows.map((row, index) => (
              <tr key={index} className="hover:bg-sunken/60">
                {columns.map((column) => (
                  <td key={column.key} className={column.format ? 'text-right' : 'first:min-w-32'}>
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
            ? `No ${noun} matches “${search}”. Try fewer letters, or a longer range.`
            : `No ${noun} in this range. Try a longer one.`}
        </p>
      )}
      <Pager id={id} query={query} shown={shown} />
    </div>
  );
}
