import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isLoopbackName } from '@/lib/model/auth-settings';
import type { Site } from './site';

const HSTS_SECONDS = 180 * 24 * 3600;

function contentSecurityPolicy(development: boolean): string {
  const nonce = randomBytes(16).toString('base64');
  return [
    "default-src 'self'",
    // In development, React rebuilds the server's call stacks with eval.
    `script-src 'self' 'nonce-${nonce}'${development ? " 'unsafe-eval'" : ''}`,
    // Charts are laid out by style attributes, which no nonce can cover.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}

export function securityHeaders({ publicUrl }: Site, development: boolean) {
  const keepsToTls =
    publicUrl?.startsWith('https:') && !isLoopbackName(new URL(publicUrl).hostname);
  return (request: IncomingMessage, response: ServerResponse): void => {
    const policy = contentSecurityPolicy(development);
    // Next finds the nonce for its own scripts in the request.
    request.headers['content-security-policy'] = policy;
    response.setHeader('content-security-policy', policy);
    response.setHeader('x-content-type-options', 'nosniff');
    response.setHeader('x-frame-options', 'DENY');
    response.setHeader('referrer-policy', 'same-origin');
    if (keepsToTls) response.setHeader('strict-transport-security', `max-age=${HSTS_SECONDS}`);
    if (!request.url?.startsWith('/_next/static/')) response.setHeader('cache-control', 'no-store');
  };
}
