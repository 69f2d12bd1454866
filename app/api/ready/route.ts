import { storeForWeb } from '@/lib/store/shared-database';

export const dynamic = 'force-dynamic';

/** Open to probes, so it bypasses the accessor that checks sign-in, and tells nothing more. */
export async function GET() {
  const ready = await storeForWeb()
    .then((store) => store.ready())
    .catch(() => false);
  if (ready) return Response.json({ status: 'ready' });
  const error = { code: 'not-ready', message: 'The database is unreachable or not migrated.' };
  return Response.json({ error }, { status: 503 });
}
