import { maxBy, minBy, uniq } from 'es-toolkit';
import type { ClusterView } from '@/app/_data/cluster-view';
import { hasStarted, inEffect, isClusterWide, type Silence } from '@/lib/model/silence';
import { DAY_MS } from '@/lib/model/time-range';
import { formatList } from '@/lib/model/units';
import { loadSilences } from '@/lib/queries/alerts';
import { Link } from '../link';
import { Name } from '../names';
import { Notice } from '../notice';
import { Time } from '../time';

const scopeOf = ({ broker }: Silence) =>
  broker === undefined ? 'the whole cluster' : `broker ${broker}`;

function Who({ silence: { by, reason } }: { silence: Silence }) {
  return (
    <>
      {by && (
        <>
          , by <Name>{by}</Name>
        </>
      )}
      {reason && (
        <>
          : <Name>{reason}</Name>
        </>
      )}
    </>
  );
}

/** What is silenced now, and the next silence if it starts within a day. An incident's shows on its page. */
export async function SilenceNotices({ view }: { view: ClusterView }) {
  const { wallClock: now, links } = view;
  const silences = (await loadSilences(view, now).catch(() => [])).filter(
    ({ incident }) => !incident,
  );
  const current = inEffect(silences, now);
  const whole = current.filter(isClusterWide);
  const shown = whole.length > 0 ? whole : current;
  const scopes = uniq(shown.map(scopeOf));
  const longest = maxBy(shown, ({ until }) => until);
  const next = minBy(
    silences.filter((one) => !hasStarted(one, now) && hasStarted(one, now + DAY_MS)),
    ({ startsAt = now }) => startsAt,
  );
  const page = links.page('/alerts');
  const or = (action: string) => (view.role === 'operator' ? ` or ${action}` : '');
  return (
    <>
      {longest && (
        <Notice tone="warning" title={`Alerts are silenced for ${formatList(scopes)}.`}>
          {scopes.length > 1 ? (
            <Link href={page}>See{or('end')} these silences</Link>
          ) : (
            <>
              Until <Time at={longest.until} />
              <Who silence={longest} />. <Link href={page}>See{or('end')} it</Link>
            </>
          )}
          .
        </Notice>
      )}
      {next && (
        <Notice title={`Alerts will be silenced for ${scopeOf(next)}.`}>
          From <Time at={next.startsAt ?? now} /> until <Time at={next.until} />
          <Who silence={next} />. <Link href={page}>See{or('cancel')} it</Link>.
        </Notice>
      )}
    </>
  );
}
