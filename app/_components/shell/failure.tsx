import { unstable_rethrow } from 'next/navigation';
import type { ReactNode } from 'react';
import { refusePage } from '@/app/_data/page-status';
import { messageOf } from '@/lib/io/error-text';
import { InputError } from '@/lib/model/input-error';
import { isCutOff, isDatabaseDown, isDiskFull } from '@/lib/queries/web';
import { EmptyState } from '../empty-state';
import { Link } from '../link';
import { RetryWhenReady } from './retry-when-ready';

/** Explains bad input and a database that is down. In production Next would hide their messages. */
export async function explainFailure(error: unknown): Promise<ReactNode> {
  unstable_rethrow(error);
  if (error instanceof InputError) {
    refusePage(error);
    const isForbidden = error.code === 'forbidden';
    const missing = isForbidden || error.code.startsWith('unknown-');
    const title = isForbidden
      ? 'Not for your role'
      : missing
        ? 'Not found'
        : 'This address cannot be shown';
    return (
      <EmptyState tone="warning" title={title}>
        <p role="alert" className="text-ink">
          {error.message}
        </p>
        <Link href={missing ? '/' : '?'} className="button text-ink">
          {missing ? 'Go to triage' : 'Show the last 15 minutes'}
        </Link>
      </EmptyState>
    );
  }
  if (isCutOff(error)) {
    return (
      <EmptyState tone="warning" title="This took too long">
        <p role="alert">{messageOf(error)}</p>
        <Link href="?" className="button text-ink">
          Show the last 15 minutes
        </Link>
      </EmptyState>
    );
  }
  if (isDiskFull(error)) {
    return (
      <EmptyState tone="critical" title="The database’s disk is full">
        <p role="alert">
          This says nothing about Kafka. Free some space; this page comes back by itself.
        </p>
        <RetryWhenReady />
      </EmptyState>
    );
  }
  if (!(await isDatabaseDown())) throw error;
  return (
    <EmptyState tone="critical" title="The database is not answering">
      <p role="alert">
        This says nothing about Kafka. Check Brakelight’s log and, if <code>DATABASE_URL</code> is
        set, that PostgreSQL server. This page comes back by itself.
      </p>
      <RetryWhenReady />
    </EmptyState>
  );
}
