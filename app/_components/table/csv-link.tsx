import { Download } from 'lucide-react';
import { withQuery, type QueryChanges } from '@/app/_lib/search-params';

/** `route` is a list route of the API. */
export function CsvLink({ route, query }: { route: string; query: QueryChanges }) {
  const [path = '', search] = route.split('?');
  const href = withQuery(path, {
    ...Object.fromEntries(new URLSearchParams(search)),
    ...query,
    format: 'csv',
  });
  return (
    <a href={href} download className="button">
      <Download aria-hidden className="size-3.5" />
      CSV
    </a>
  );
}
