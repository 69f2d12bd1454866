import { withQuery, type QueryChanges } from '@/app/_lib/search-params';
import { DownloadLink } from '../download-link';

/** `route` is a list route of the API. */
export function CsvLink({ route, query }: { route: string; query: QueryChanges }) {
  const [path = '', search] = route.split('?');
  const href = withQuery(path, {
    ...Object.fromEntries(new URLSearchParams(search)),
    ...query,
    format: 'csv',
  });
  return <DownloadLink href={href}>CSV</DownloadLink>;
}
