import type { ReactNode } from 'react';
import { ToneIcon, type Tone } from '@/app/_components/badge';
import { Link } from '@/app/_components/link';
import { BrokerLink } from '@/app/_components/names';
import { Time } from '@/app/_components/time';
import type { ClusterLinks } from '@/app/_lib/links';
import { absoluteParams } from '@/app/_lib/range-input';
import { brokerInCommon, departuresByBroker, lastDepartures } from '@/lib/analysis/isr/departures';
import { isShort, type RankedPartition } from '@/lib/analysis/isr/ranking';
import type { IsrEvent } from '@/lib/model/samples';
import { MINUTE_MS } from '@/lib/model/time-range';
import { formatBrokers, formatCount, formatNumber } from '@/lib/model/units';

const BROKERS_SHOWN = 4;
const MARGIN_MS = 2 * MINUTE_MS;

function Answer({
  question,
  tone,
  answer,
  children,
}: {
  question: string;
  tone: Tone;
  answer: ReactNode;
  children?: ReactNode;
}) {
  return (
    <section className="card space-y-1.5 px-4 py-3">
      <h2 className="eyebrow">{question}</h2>
      <p className="flex gap-2 text-[15px] font-medium">
        <ToneIcon tone={tone} className="mt-0.5 size-4.5" />
        <span>{answer}</span>
      </p>
      <div className="text-muted space-y-0.5 pl-6.5 text-[13px]">{children}</div>
    </section>
  );
}

interface WhoLeavesProps {
  events: IsrEvent[];
  /** There were more events than these. */
  partial: boolean;
  /** Part of the range was not seen. */
  hasGaps: boolean;
  /** The latest changes before the range. */
  earlier: IsrEvent[];
  links: ClusterLinks;
}

/** Flapping comes and goes, so a quiet range points to the last time that it was not. */
function LastDepartures({ earlier, links }: Pick<WhoLeavesProps, 'earlier' | 'links'>) {
  const episode = lastDepartures(earlier);
  const [worst] = departuresByBroker(episode);
  if (!worst) return null;
  const from = Math.min(...episode.map(({ at }) => at)) - MARGIN_MS;
  return (
    <p>
      Before it, broker {worst.broker} left {formatCount(worst.departures, 'time')}, last at{' '}
      <Time at={worst.lastAt} />.{' '}
      <Link href={links.isr(absoluteParams({ from, to: worst.lastAt + MARGIN_MS }))}>
        Show that time
      </Link>
    </p>
  );
}

export function WhoLeaves({ events, partial, hasGaps, earlier, links }: WhoLeavesProps) {
  const [brokers, common] = [departuresByBroker(events), brokerInCommon(events)];
  const question = 'Which broker keeps leaving the ISR?';
  if (brokers.length === 0) {
    return (
      <Answer
        question={question}
        tone={hasGaps ? 'unknown' : 'good'}
        answer={
          hasGaps
            ? 'None was seen to leave, but part of this range was not seen.'
            : 'None was seen to leave in this range.'
        }
      >
        <LastDepartures earlier={earlier} links={links} />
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
      <BrokerLink links={links} id={common.broker} />{' '}
      {common.role === 'follower'
        ? `made ${share}.`
        : `was the leader in ${share}, of several followers.`}
    </>
  ) : (
    'No one broker is common to the departures.'
  );
  return (
    <Answer question={question} tone="warning" answer={answer}>
      {brokers
        .slice(0, BROKERS_SHOWN)
        .map(({ broker, departures, whileAway, partitions, leaders, lastAt }) => (
          <p key={broker}>
            Broker {broker} left {formatCount(departures, 'time')} on{' '}
            {formatCount(partitions, 'partition')}
            {leaders.length > 0 && ` led by ${formatBrokers(leaders)}`}
            {whileAway > 0 && ` (${formatNumber(whileAway)} while it was down)`}, last at{' '}
            <Time at={lastAt} />.
          </p>
        ))}
      {partial && <p>Counted in the latest {formatNumber(events.length)} changes.</p>}
    </Answer>
  );
}

export function DataAtRisk({
  partitions,
  seenAtEnd,
}: {
  partitions: RankedPartition[];
  seenAtEnd: boolean;
}) {
  const question = 'Is data at risk, at the end of this range?';
  if (!seenAtEnd) {
    return (
      <Answer
        question={question}
        tone="unknown"
        answer="Cannot tell: ISR members were not being read then."
      >
        The states below are the last that were seen.
      </Answer>
    );
  }
  const short = partitions.filter(isShort);
  const count = (test: (partition: RankedPartition) => boolean) => short.filter(test).length;
  const some = (many: number) => formatCount(many, 'partition is', 'partitions are');
  const unreplicated = partitions.filter(
    ({ replicas, condition }) => replicas.length === 1 && condition === 'in-sync',
  ).length;
  const neverCopied = unreplicated > 0 && (
    <p>{some(unreplicated)} not replicated at all, and would not survive the loss of a disk.</p>
  );
  if (short.length === 0) {
    return (
      <Answer question={question} tone="good" answer="Every replica is in sync.">
        {neverCopied}
      </Answer>
    );
  }
  const offline = count(({ condition }) => condition === 'offline');
  const refusing = count(({ condition }) => condition === 'under-min-isr');
  const lastCopy = count(({ condition, isr }) => condition !== 'offline' && isr.length === 1);
  const atMinimum = count(
    ({ condition, isr, minIsr }) =>
      condition === 'under-replicated' && isr.length === minIsr && minIsr > 1,
  );
  const grave = offline + refusing + lastCopy > 0;
  const fewest = short.reduce((least, { isr }) => Math.min(least, isr.length), Infinity);
  return (
    <Answer
      question={question}
      tone={grave ? 'critical' : 'warning'}
      answer={
        grave
          ? `Yes. ${some(short.length)} short of a replica.`
          : `${some(short.length)} short of a replica, with at least ${fewest} copies left.`
      }
    >
      {offline > 0 && <p>{some(offline)} offline: no reads and no writes.</p>}
      {refusing > 0 && <p>{some(refusing)} under min ISR: acks=all writes fail.</p>}
      {lastCopy > 0 && <p>{some(lastCopy)} down to one copy: losing that disk loses data.</p>}
      {atMinimum > 0 && (
        <p>{some(atMinimum)} at min ISR: if one more replica drops out, acks=all writes fail.</p>
      )}
      {neverCopied}
    </Answer>
  );
}
