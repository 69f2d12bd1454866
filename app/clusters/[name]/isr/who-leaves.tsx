import { Answer } from '@/app/_components/answer';
import { Link } from '@/app/_components/link';
import { BrokerLink } from '@/app/_components/names';
import { Prose } from '@/app/_components/prose';
import { Time } from '@/app/_components/time';
import type { ClusterLinks } from '@/app/_lib/links';
import { absoluteParams } from '@/app/_lib/range-input';
import type { IsrMap } from '@/lib/analysis/isr/broker-map';
import { brokerInCommon, departuresByBroker } from '@/lib/analysis/isr/departures';
import type { Departures, PartitionFilter } from '@/lib/model/isr';
import { MINUTE_MS } from '@/lib/model/time-range';
import { formatCount, formatNumber } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { capital, joined, say } from '@/lib/text/words';

const BROKERS_SHOWN = 2;
const MARGIN_MS = 2 * MINUTE_MS;

interface WhoLeavesProps {
  during: Departures[];
  /** The last before the range, where it has none. */
  earlier: Departures[];
  map: IsrMap;
  filter: PartitionFilter;
  links: ClusterLinks;
}

function LastDepartures({ earlier, filter, links }: Omit<WhoLeavesProps, 'during' | 'map'>) {
  const [worst] = departuresByBroker(earlier);
  if (!worst) return null;
  const from = Math.min(...earlier.map(({ firstAt }) => firstAt)) - MARGIN_MS;
  const then = absoluteParams({ from, to: worst.lastAt + MARGIN_MS });
  return (
    <p>
      Before it, <Prose>{named.broker(worst.broker)}</Prose> left{' '}
      {formatCount(worst.departures, 'time')}, last at <Time at={worst.lastAt} />.{' '}
      <Link href={links.isr({ ...filter, ...then })}>Show that time</Link>
    </p>
  );
}

/** Where no one broker stands out, a rack may. */
function describeSeveral(ids: number[], { brokers }: IsrMap): string {
  const racks = new Set(ids.map((id) => brokers.find(({ broker }) => broker === id)?.rack));
  const [rack] = racks;
  return racks.size === 1 && rack && brokers.some((other) => other.rack !== rack)
    ? `${formatCount(ids.length, 'broker')} left, all of rack “${rack}”.`
    : 'No one broker is common to the departures.';
}

export function WhoLeaves({ during, map, ...rest }: WhoLeavesProps) {
  const [brokers, common] = [departuresByBroker(during), brokerInCommon(during)];
  const hasGaps = map.unseen.length > 0;
  const question = 'Which broker keeps leaving the ISR?';
  if (brokers.length === 0) {
    const out = map.brokers.flatMap(({ broker, mostOut }) => (mostOut ? broker : []));
    const but = [
      out.length > 0 && say`${named.brokers(out)} ${out.length > 1 ? 'were' : 'was'} out`,
      hasGaps && 'part of this range was not seen',
    ].filter((reason) => reason !== false);
    return (
      <Answer
        question={question}
        tone={out.length > 0 ? 'warning' : hasGaps ? 'unknown' : 'good'}
        answer={
          but.length > 0
            ? say`None was seen to leave, but ${joined(but, ', and ')}.`
            : 'None was seen to leave in this range.'
        }
      >
        <LastDepartures {...rest} />
      </Answer>
    );
  }
  const share =
    common &&
    (common.departures === common.of
      ? common.of === 1
        ? 'the one departure'
        : `all ${formatNumber(common.of)} departures`
      : `${formatNumber(common.departures)} of ${formatNumber(common.of)} departures`);
  const answer = common ? (
    <>
      <BrokerLink id={common.broker} />{' '}
      {common.role === 'follower'
        ? `made ${share}.`
        : `was the leader in ${share}, of several followers.`}
    </>
  ) : (
    describeSeveral(
      brokers.map(({ broker }) => broker),
      map,
    )
  );
  return (
    <Answer question={question} tone="warning" answer={answer}>
      {brokers.slice(0, BROKERS_SHOWN).map(({ broker, departures, whileAway, leaders, lastAt }) => (
        <p key={broker}>
          <Prose>{capital(named.broker(broker))}</Prose> left {formatCount(departures, 'time')}
          {leaders.length > 0 && (
            <Prose>{say` from partitions led by ${named.brokers(leaders)}`}</Prose>
          )}
          {whileAway > 0 && ` (${formatNumber(whileAway)} while it was down)`}, last at{' '}
          <Time at={lastAt} />.
        </p>
      ))}
      {brokers.length > BROKERS_SHOWN && (
        <p>And {formatCount(brokers.length - BROKERS_SHOWN, 'more broker')}.</p>
      )}
    </Answer>
  );
}
