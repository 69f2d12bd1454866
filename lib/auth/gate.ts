import { AsyncLocalStorage } from 'node:async_hooks';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Logger } from '@/lib/model/logger';
import { SIGN_IN_PATHS, type WebAccess } from '@/lib/model/web-access';
import type { SessionRecords } from '@/lib/store/session-records';
import { checkedAddress } from './malformed';
import { explainWrongMethod, isForScripts, redirect, reject, Rejection } from './replies';
import { securityHeaders } from './security-headers';
import { openSignIn } from './sign-in';
import { onlyReads, originOf, refuseCrossSiteWrite, refuseForeignHost, type Site } from './site';

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

const OPEN_PATHS = ['/api/health', '/api/ready', SIGN_IN_PATHS.page, '/icon.svg', '/favicon.ico'];

/** Judges the path as it was sent, so that no other spelling can be open here and lead elsewhere. */
function isOpen(request: IncomingMessage, { pathname }: URL): boolean {
  if (!onlyReads(request) || request.url?.split('?')[0] !== pathname) return false;
  const isAsset = pathname.startsWith('/_next/static/') && !/%(2e|2f|5c)/i.test(pathname);
  return isAsset || OPEN_PATHS.includes(pathname);
}

/** As against Next's own fetch of a page's data, which answers any refusal by loading the page. */
const isPageLoad = (request: IncomingMessage): boolean =>
  onlyReads(request) && !isForScripts(request.url ?? '') && !request.headers.rsc;

const signInRequired = () =>
  new Rejection(
    401,
    'sign-in-required',
    `Sign in at ${SIGN_IN_PATHS.page}, or send a token as "Authorization: Bearer TOKEN".`,
    { 'www-authenticate': 'Bearer realm="Brakelight"' },
  );

interface GateOptions {
  records: SessionRecords;
  logger: Logger;
  development: boolean;
}

/** Everything that a request must pass before the pages see it. */
export async function openGate(site: Site, { records, logger, development }: GateOptions) {
  const { auth = 'none' } = site;
  const signIn = auth === 'none' ? null : await openSignIn(auth, { site, records, logger });
  const setSecurityHeaders = securityHeaders(site, development);
  const pageReply = new AsyncLocalStorage<ServerResponse | undefined>();

  /** False if the request has been answered here. */
  async function admits(request: IncomingMessage, response: ServerResponse): Promise<boolean> {
    refuseForeignHost(site, request);
    const url = checkedAddress(request);
    refuseCrossSiteWrite(site, request);
    if (!signIn) return true;
    if (isOpen(request, url)) {
      // Or the sign-in page would tell a right token from a wrong one, with no limit on guesses.
      delete request.headers.authorization;
      return true;
    }
    if (await signIn.answer(request, response, url)) return false;
    if (await signIn.isSignedIn(request)) return true;
    if (!isPageLoad(request)) throw signInRequired();
    redirect(response, await signIn.wayIn(request));
    return false;
  }

  const guard =
    (pages: Handler): Handler =>
    async (request, response) => {
      setSecurityHeaders(request, response);
      try {
        if (!(await admits(request, response))) return;
      } catch (error) {
        if (!(error instanceof Rejection)) throw error;
        return reject(request, response, error);
      }
      if (isForScripts(request.url ?? '')) explainWrongMethod(request, response);
      await pageReply.run(isPageLoad(request) ? response : undefined, pages, request, response);
    };

  const access: WebAccess = {
    teams: site.teams ?? [],
    signIn: signIn?.forPages ?? null,
    originOf: (headers) => originOf(site, headers),
    setPageStatus(status) {
      const response = pageReply.getStore();
      if (response && !response.headersSent) response.statusCode = status;
    },
  };
  return { guard, access, stop: async () => signIn?.stop() };
}
