import type { IncomingMessage } from 'node:http';
import type { RequestHeaders } from '@/lib/model/web-access';
import type { CookieTarget } from './seals';

/** One request to a sign-in route. */
export interface Visit extends CookieTarget {
  request: IncomingMessage;
  headers: RequestHeaders;
  url: URL;
  address: string;
  /** Where the person was going. A step sets it as soon as it knows, so that a failure keeps it. */
  next: string;
}

/** Gives the address to send the browser to, or throws a `Rejection`. */
export type Step = (visit: Visit) => Promise<string>;
