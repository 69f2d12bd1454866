import { uniq } from 'es-toolkit';
import { CAUSES } from '@/lib/causes/causes';
import type { Words } from '@/lib/model/words';
import { capital, clause, joined, say, time } from '@/lib/text/words';
import { byHarm } from './harm-order';
import type { Entry } from './reported-findings';
import type { Conclusion } from './summary';

const LISTED = 3;

const ASK_FOR_DETAILS =
  'Please send us your client.id, your user, the topics and the times, and your produce-throttle-time-avg or fetch-throttle-time-avg metric.';
const LOOK_AT_YOUR_SIDE =
  'What to check: we cannot see your side. Look at your own GC and CPU, the network to the brokers, linger.ms and buffer.memory in a producer, and processing time and rebalances in a consumer.';

interface Addressee {
  /** As it was asked for. */
  name: Words;
  /** Says that it was not seen. */
  unseen: Words | null;
  isTheirs: (entry: Entry) => boolean;
}

function whatToChange(
  slow: Entry[],
  throttled: Entry[],
  isTheirs: Addressee['isTheirs'],
): string[] {
  const ofSlowness = slow.map((entry) =>
    isTheirs(entry)
      ? 'Most of the extra load is yours: please slow it down, or batch it more.'
      : (CAUSES[entry.kind].forTeam().change ??
        'The slowness is on Kafka’s side and is ours to fix. Keep retries and idempotence on.'),
  );
  const ofThrottling = throttled.map(({ kind, quotaType, facts, settled, possible }) => {
    if (settled) return 'The quota has been raised, so it needs nothing more from you.';
    const ifTheirs =
      kind === 'client-throttled'
        ? 'If that client is yours: '
        : 'If those connections are yours: ';
    return `${possible ? ifTheirs : ''}${CAUSES[kind].forTeam(quotaType, facts).change ?? ''}`;
  });
  return uniq([...ofSlowness, ...ofThrottling]);
}

function paragraphs(all: Conclusion, { unseen, isTheirs }: Addressee): Words[] {
  const { verdict, doubt, caveats } = all;
  const own = all.own.slice(0, LISTED);
  const ownTrouble = own.flatMap(({ summary, when }) => [summary, when]);
  const ownChanges = own.flatMap(({ kind, state, facts }) =>
    state === 'ended' ? [] : (CAUSES[kind].forTeam(undefined, facts).change ?? []),
  );
  const toChange = (changes: string[]) => `What to change: ${uniq(changes).join(' ')}`;
  const warnings = all.warnings
    .filter((entry) => !own.includes(entry))
    .slice(0, verdict === 'healthy' ? LISTED : 0)
    .map(({ sentence }) => say`However, ${clause(sentence)}.`);
  const withCaveats = (...sentences: Words[]) =>
    joined([...sentences, ...warnings, ...caveats], ' ');
  const [slow, throttled] = [all.slow.slice(0, LISTED), all.throttled.slice(0, LISTED)];
  const listed = [...slow, ...throttled].sort(byHarm);
  const happened = listed.flatMap(({ summary, when }) => [summary, when]);
  const unlisted = all.slow.length + all.throttled.length - listed.length;
  if (unlisted > 0) happened.push(`Brakelight shows ${unlisted} more.`);
  if (verdict === 'unknown') {
    return [
      withCaveats(...ownTrouble, 'We cannot tell whether Kafka slowed you.', doubt ?? ''),
      ...(ownChanges.length > 0 ? [toChange(ownChanges)] : []),
      ASK_FOR_DETAILS,
    ];
  }
  if (unseen) {
    const fine = 'no quota slowed anyone who could be you, and no broker was slow.';
    return [
      withCaveats('In the cluster:', ...(listed.length > 0 ? happened : [fine])),
      ASK_FOR_DETAILS,
    ];
  }
  const asFarAsSeen = all.leavesOut ? ' in what we measured and counted' : '';
  if (verdict === 'healthy') {
    const fine = `no quota slowed you, and the brokers that serve you were not slow${asFarAsSeen}.`;
    return [
      withCaveats('What happened:', ...ownTrouble, own.length > 0 ? capital(fine) : fine),
      ownChanges.length > 0 ? toChange(ownChanges) : LOOK_AT_YOUR_SIDE,
    ];
  }
  if (verdict === 'throttled') {
    happened.push(
      all.seesEnd
        ? `The brokers themselves were not slow${asFarAsSeen}.`
        : 'Whether the brokers were fine too cannot be told.',
    );
  }
  const seen = uniq(listed.map(({ kind, quotaType }) => CAUSES[kind].forTeam(quotaType).seen));
  return [
    withCaveats('What happened:', ...happened, ...ownTrouble),
    `What you may have seen: ${seen.join(' ')}`,
    // While Kafka is slow for them, that may be why they are behind.
    toChange([...whatToChange(slow, throttled, isTheirs), ...(slow.length > 0 ? [] : ownChanges)]),
  ];
}

/** For the team that asked. */
export function messageForTeam(all: Conclusion, addressee: Addressee): Words {
  const { from, to } = all.range;
  const when = from === to ? say`at ${time(to)}` : say`from ${time(from)} to ${time(to)}`;
  return joined(
    [say`Kafka, for ${addressee.name}, ${when}.`, ...paragraphs(all, addressee)],
    '\n\n',
  );
}
