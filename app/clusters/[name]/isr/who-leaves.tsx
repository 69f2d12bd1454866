import { partition, sumBy } from 'es-toolkit';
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

const idsOf = (some: { broker: number }[]) =>
  some.map(({ broker }) => broker).sort((a, b) => a - b);

/** Where no one broker stands out, a rack may. */
function describeSeveral(ids: number[], { brokers }: IsrMap): string {
  const racks = new Set(ids.map((id) => brokers.find(({ broker }) => broker === id)?.rack));
  const [rack] = racks;
  return racks.size === 1 && rack && brokers.some((other) => other.rack !== rack)
    ? `${formatCount(ids.length, 'broker')} of rack “${rack}” left.`
    : 'No one broker is common to the departures.';
}

export function WhoLeaves({ during, map, ...rest }: WhoLeavesProps) {
  const [away, lagging] = partition(during, ({ wasAway }) => wasAway);
  const [down, behind] = [departuresByBroker(away), departuresByBroker(lagging)];
  // Restarts would drown out a replica that keeps falling behind.
  const brokers = behind.length > 0 ? behind : down;
  const isMixed = behind.length > 0 && down.length > 0;
  const common = brokerInCommon(during);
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
  const besides = isMixed ? ', apart from brokers that were down' : '';
  const answer = common ? (
    <>
      <BrokerLink id={common.broker} />{' '}
      {common.role === 'follower'
        ? `made ${share}${besides}.`
        : `was the leader in ${share}, of several followers${besides}.`}
    </>
  ) : (
    describeSeveral(idsOf(brokers), map)
  );
  return (
    <Answer question={question} tone="warning" answer={answer}>
      {behind.slice(0, BROKERS_SHOWN).map(({ broker, departures, leaders, lastAt }) => (
        <p key={broker}>
          <Prose>{capital(named.broker(broker))}</Prose> left {formatCount(departures, 'time')}
          {leaders.length > 0 && (
            <Prose>{say` from partitions led by ${named.brokers(leaders)}`}</Prose>
          )}
          , last at <Time at={lastAt} />.
        </p>
      ))}
      {behind.length > BROKERS_SHOWN && (
        <p>And {formatCount(behind.length - BROKERS_SHOWN, 'more broker')}.</p>
      )}
      {down.length > 0 && (
        <p>
          <Prose>{capital(named.brokers(idsOf(down)))}</Prose> left{' '}
          {formatCount(
            sumBy(away, ({ count }) => count),
            'time',
          )}{' '}
          while down, last at <Time at={Math.max(...down.map(({ lastAt }) => lastAt))} />.
        </p>
      )}
    </Answer>
  );
}
