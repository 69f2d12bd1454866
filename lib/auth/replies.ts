import type { IncomingMessage, ServerResponse } from 'node:http';

/** A request that the server turns away before the pages see it. */
export class Rejection extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }

  get json(): string {
    return JSON.stringify({ error: { code: this.code, message: this.message } });
  }
}

export const isForScripts = (path: string): boolean => /^\/(api|metrics|mcp)([/?]|$)/.test(path);

export const isFromPerson = ({ url = '', headers }: IncomingMessage): boolean =>
  !isForScripts(url) && Boolean(headers.accept?.includes('text/html'));

export function reject(request: IncomingMessage, response: ServerResponse, why: Rejection): void {
  const [type, body] = isFromPerson(request)
    ? ['text/plain; charset=utf-8', `${why.message}\n`]
    : ['application/json', why.json];
  response.writeHead(why.status, { ...why.headers, 'content-type': type }).end(body);
}

/** Next answers a method that a route lacks with an empty 405, where the API promises a cause. */
export function explainWrongMethod({ method }: IncomingMessage, response: ServerResponse): void {
  const [writeHead, write] = [response.writeHead.bind(response), response.write.bind(response)];
  response.writeHead = ((...args: Parameters<typeof writeHead>) => {
    if (args[0] !== 405) return writeHead(...args);
    writeHead(405, { 'content-type': 'application/json' });
    write(new Rejection(405, 'wrong-method', `This route does not take ${method}.`).json);
    return response;
  }) as typeof writeHead;
}

export function redirect(response: ServerResponse, location: string): void {
  response.writeHead(303, { location }).end();
}
