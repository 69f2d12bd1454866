import { redirect } from 'next/navigation';
import { Notice } from '@/app/_components/notice';
import { loadSignIn } from '@/app/_data/sign-in';
import { toQuery, withQuery, type SearchParams } from '@/app/_lib/search-params';
import { returnPath, SIGN_IN_PATHS } from '@/lib/model/web-access';

export const metadata = { title: 'Sign in' };

const WIDE_BUTTON = 'button h-auto min-h-10 w-full py-2 text-center text-sm whitespace-normal';

const LABELS = { password: 'Password', token: 'Access token', either: 'Password or access token' };

function SecretForm(props: { secret: keyof typeof LABELS; next: string; isOnly: boolean }) {
  return (
    <form method="post" action={SIGN_IN_PATHS.form} className="space-y-3">
      <input type="hidden" name="next" value={props.next} />
      <label className="block space-y-1">
        <span className="block font-medium">{LABELS[props.secret]}</span>
        <input
          type="password"
          name="password"
          autoComplete="current-password"
          required
          autoFocus
          className="field h-10 w-full text-base"
        />
      </label>
      <button className={`${WIDE_BUTTON} ${props.isOnly ? 'button-primary' : ''}`}>Sign in</button>
    </form>
  );
}

export default async function SignInPage(props: { searchParams: Promise<SearchParams> }) {
  const query = toQuery(await props.searchParams);
  const next = returnPath(query.next);
  const signIn = await loadSignIn(query.problem);
  if (!signIn) redirect(next);
  const { secret, provider, problem } = signIn;
  const signedOut = 'signed-out' in query;
  // The provider would otherwise send the same account straight back.
  const again = problem || signedOut ? '' : null;
  return (
    <main className="mx-auto w-full max-w-sm space-y-5 px-4 pt-[16dvh] pb-8">
      <h1 className="flex items-center justify-center gap-2.5 text-xl font-semibold tracking-tight">
        <img src="/icon.svg" alt="" width={32} height={32} />
        Sign in to Brakelight
      </h1>
      <div className="card space-y-4 p-5">
        {problem && (
          <div role="alert">
            <Notice tone="critical">{problem}</Notice>
          </div>
        )}
        {signedOut && <Notice>You are signed out.</Notice>}
        {provider && (
          <a
            href={withQuery(provider.startUrl, { next, again })}
            className={`${WIDE_BUTTON} button-primary`}
          >
            Sign in with {provider.label}
          </a>
        )}
        {provider && secret && <p className="text-muted text-center text-xs">or</p>}
        {secret && <SecretForm secret={secret} next={next} isOnly={!provider} />}
      </div>
    </main>
  );
}
