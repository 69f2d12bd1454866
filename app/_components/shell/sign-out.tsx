import { getSignedIn } from '@/app/_data/viewer';
import { SIGN_IN_PATHS } from '@/lib/model/web-access';

/** Shows nothing where no sign-in is needed. */
export async function SignOut() {
  const signedIn = await getSignedIn();
  if (!signedIn) return null;
  return (
    <form method="post" action={SIGN_IN_PATHS.signOut} className="px-1">
      {signedIn.method === 'oidc' && (
        <p className="truncate" title={signedIn.name}>
          {signedIn.name}
        </p>
      )}
      {signedIn.role !== 'operator' && (
        <p className="truncate">
          {signedIn.role === 'viewer' ? 'Viewer' : `Member of ${signedIn.memberOf.join(', ')}`}
        </p>
      )}
      <button className="link">Sign out</button>
    </form>
  );
}
