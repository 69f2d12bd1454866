import { getViewer } from '@/app/_data/store';
import { SIGN_IN_PATHS } from '@/lib/model/web-access';

/** Shows nothing where no sign-in is needed. */
export async function SignOut() {
  const viewer = await getViewer();
  if (!viewer) return null;
  return (
    <form method="post" action={SIGN_IN_PATHS.signOut} className="px-1">
      {viewer.method === 'oidc' && (
        <p className="truncate" title={viewer.name}>
          {viewer.name}
        </p>
      )}
      <button className="link">Sign out</button>
    </form>
  );
}
