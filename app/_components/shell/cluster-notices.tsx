import type { ClusterView } from '@/app/_data/cluster-view';
import { absoluteParams } from '@/app/_lib/range-input';
import { changeQuery } from '@/app/_lib/search-params';
import type { BackfillProgress } from '@/lib/model/backfill';
import type { ClusterRecord } from '@/lib/model/history';
import { describeTeams } from '@/lib/model/teams';
import { DEFAULT_SPAN_MS, SECOND_MS } from '@/lib/model/time-range';
import { formatDuration } from '@/lib/model/units';
import { unreadMsIn } from '@/lib/queries/backfill';
import { loadOutgrownWarning } from '@/lib/queries/cluster';
import { CommandBlock } from '../command-block';
import { Link } from '../link';
import { Notice } from '../notice';
import { Time } from '../time';
import { BackfillNotice } from './backfill-notice';
import { NotForMembers } from './role-scope';
import { SilenceNotices } from './silence-notices';
import { UndeliveredNotice } from './undelivered-notice';

export const CONNECT_COMMAND = 'npm start -- --prometheus http://prometheus:9090';
const DIRECT_COMMAND =
  "npm start -- --bootstrap kafka-1:9092 --metrics 'http://{host}:7071/metrics'";

const MISSED_POLLS = 3;
const LEAST_STALE_MS = 20 * SECOND_MS;

export const isStale = ({ lastPollAt, intervalMs }: ClusterRecord, now: number): boolean =>
  lastPollAt !== null &&
  now - lastPollAt > Math.max(MISSED_POLLS * (intervalMs ?? 0), LEAST_STALE_MS);

export async function ClusterNotices({
  view,
  backfill,
}: {
  view: ClusterView;
  backfill: BackfillProgress | null;
}) {
  const { cluster, range, now, wallClock, query, links } = view;
  const clockBehindMs = now - wallClock;
  const outgrown = await loadOutgrownWarning(view);
  const { demo, halted, firstPollAt, lastPollAt, retiredAt } = cluster;
  const isWatched = retiredAt === null;
  const showRange = (from: number) =>
    changeQuery(query, absoluteParams({ from, to: from + DEFAULT_SPAN_MS }));
  return (
    <div className="space-y-2 empty:hidden">
      {view.role === 'member' && (
        <p className="text-muted text-xs">
          The view of {describeTeams(view.teams)}: lists and counts of clients, quotas, topics and
          groups leave out everyone else’s.
        </p>
      )}
      {demo && (
        <Notice>
          <details>
            <summary className="list-none">
              <strong className="font-semibold">Demo.</strong>{' '}
              <span className="sm:hidden">Partly simulated.</span>
              <span className="max-sm:hidden">
                Faults recorded on real brokers, amid simulated traffic and history.
              </span>{' '}
              <span className="link">Connect your own cluster</span>
            </summary>
            <div className="mt-2 mb-1 space-y-2">
              <p>
                Stop Brakelight and start it with the address of a Prometheus that scrapes your
                brokers. It reads the last two weeks too. The demo’s data stays apart from yours.
              </p>
              <CommandBlock text={CONNECT_COMMAND} />
              <p>
                Without one, give a broker’s address and that of the JMX exporters.{' '}
                <code>{'{host}'}</code> is filled in for each broker.
              </p>
              <CommandBlock text={DIRECT_COMMAND} />
            </div>
          </details>
        </Notice>
      )}
      {retiredAt !== null && (
        <Notice title="This cluster is no longer watched.">
          It was renamed or taken out of the config, and was retired at <Time at={retiredAt} />.{' '}
          {lastPollAt !== null && (
            <>
              Its history stays:{' '}
              <Link href={showRange(lastPollAt - DEFAULT_SPAN_MS)}>see its last 15 minutes</Link>
              .{' '}
            </>
          )}
          Put it back in the config to watch it again, or delete it with{' '}
          <code>brakelight forget {cluster.name}</code>.
        </Notice>
      )}
      {isWatched && halted && (
        <Notice tone="critical" title="Collection has stopped.">
          {halted}
        </Notice>
      )}
      {isWatched && lastPollAt === null && !halted && (
        <Notice title="Waiting for the first poll.">
          This page fills in by itself. If it does not, check that <code>brakelight serve</code> or{' '}
          <code>brakelight collect</code> is running
          <NotForMembers>
            , then see <Link href={links.setup()}>Setup</Link>
          </NotForMembers>
          .
        </Notice>
      )}
      {isWatched && lastPollAt !== null && range.to > lastPollAt && isStale(cluster, now) && (
        <Notice
          tone="warning"
          title={`The newest data is ${formatDuration(now - lastPollAt)} old.`}
        >
          The last poll was at <Time at={lastPollAt} />. Check that the collector is running, or{' '}
          <Link href={showRange(lastPollAt - DEFAULT_SPAN_MS)}>see its last 15 minutes</Link>. If it
          was taken out of the config, run <code>brakelight retire {cluster.name}</code>.
        </Notice>
      )}
      {clockBehindMs > LEAST_STALE_MS && (
        <Notice
          tone="warning"
          title={`The newest data is dated ${formatDuration(clockBehindMs)} ahead of this server’s clock.`}
        >
          A clock was set back, or the collector’s runs fast. Rates are right, but times are not,
          and this page cannot tell whether the data is fresh.
        </Notice>
      )}
      {firstPollAt !== null && range.to < firstPollAt && unreadMsIn(backfill, range) === 0 && (
        <Notice title="This range is before the first poll.">
          History starts at{' '}
          <Link href={showRange(firstPollAt)}>
            <Time at={firstPollAt} />
          </Link>
          .
          {backfill &&
            (backfill.heldFrom === null
              ? ' A longer --backfill reads further back.'
              : ' Prometheus holds nothing older.')}
        </Notice>
      )}
      {backfill && (
        <BackfillNotice
          progress={backfill}
          range={range}
          setup={view.role === 'member' ? null : links.setup()}
        />
      )}
      {isWatched && outgrown && <Notice tone="warning">{outgrown}</Notice>}
      <SilenceNotices view={view} />
      <UndeliveredNotice view={view} />
    </div>
  );
}
