import type { FailureCode } from '@/lib/model/outcome';
import type { SetupFix } from '@/lib/model/setup-report';

/** Why Prometheus gave nothing. The message is whole sentences, and holds no secret. */
export class PrometheusError extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
    /** What to do about it, such as the flags to choose among. */
    readonly fixes: SetupFix[] = [],
  ) {
    super(message);
  }
}

/** The cause and what to do about it, for a terminal or a log. */
export const withFixes = ({ message, fixes }: { message: string; fixes: SetupFix[] }): string =>
  [
    message,
    ...fixes.flatMap(({ text, snippet }) => [text, snippet?.replace(/^/gm, '  ') ?? []].flat()),
  ].join('\n');

export const partialReply = (url: string, warning: string): PrometheusError =>
  new PrometheusError('partial', `Prometheus at ${url} may have left samples out: ${warning}.`);
