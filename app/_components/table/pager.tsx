import { changeQuery, type Query } from '@/app/_lib/search-params';
import { tableParams, type pageOf } from '@/app/_lib/table-state';
import { formatNumber } from '@/lib/model/units';
import { Link } from '../link';

export function Pager({
  id,
  query,
  shown,
}: {
  id?: string;
  query: Query;
  shown: ReturnType<typeof pageOf>;
}) {
  const { page, pages, start, rows, total } = shown;
  if (pages === 1) return null;
  const step = (label: string, target: number) => (
    <Link
      href={changeQuery(query, { [tableParams(id).page]: target === 1 ? null : target })}
      scroll={false}
      className="button h-7"
    >
      {label}
    </Link>
  );
  return (
    <nav
      aria-label={`Pages of ${id ?? 'the list'}`}
      className="flex items-center gap-2 border-t px-3 py-2 print:hidden"
    >
      <span className="text-muted mr-auto text-xs tabular-nums">
        {formatNumber(start + 1)}–{formatNumber(start + rows.length)} of {formatNumber(total)}
      </span>
      {page > 2 && step('First', 1)}
      {page > 1 && step('Previous', page - 1)}
      {page < pages && step('Next', page + 1)}
    </nav>
  );
}
