import { uniq } from 'es-toolkit';
import { groupBy } from '@/lib/analysis/group-by';
import { standsForOthers } from '@/lib/causes/client-throttled';
import type { TimeRange } from '@/lib/model/time-range';
import type { Answer, Verdict } from '@/lib/model/triage';
import { formatCount, formatDuration } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { plainText } from '@/lib/text/plain-text';
import { capital, clause, inTense, IS, joined, say, time, verb } from '@/lib/text/words';
import type { Entry } from './reported-findings';

/** The summary has a sentence for each of so many kinds of warning. */
const WARNING_KINDS = 3;

/** All that was concluded. Its views only put it in words. */
export interface Conclusion {
  verdict: Verdict;
  range: TimeRange;
  live: boolean;
  /** Of the client, user or topic that was asked about, if that was seen. */
  name: Words | null;
  /** What makes the verdict, by root cause and worst first. */
  slow: Entry[];
  throttled: Entry[];
  /** What holds beside the verdict, such as a risk to durability. */
  warnings: Entry[];
  /** The warnings about the very client, group or topic that was asked about, ended ones too. */
  own: Entry[];
  /** The end of the range was checked in full, and no trouble that matters to that is out of sight. */
  seesEnd: boolean;
  /** Why the verdict cannot be `healthy`; null if it can. */
  doubt: Words | null;
  /** Set where it is not known whether a throttled series includes the one who asks. */
  doubtAboutName: Words | null;
  /** A caveat says what was not measured or not counted. */
  leavesOut: boolean;
  caveats: Words[];
}

const holds = ({ ongoing }: Entry) => ongoing;
const isLost = ({ state }: Entry) => state === 'out-of-sight';

/** A client that two quotas throttle is still one. */
const identityOf = ({ key, quotaType, subject }: Entry) =>
  quotaType ? JSON.stringify([subject.user, subject.clientId]) : key;

/** The first, and how many others there are. */
function lead([first, ...rest]: Entry[], noun: string): Words | null {
  if (!first) return null;
  const others = new Set([first, ...rest].map(identityOf)).size - 1;
  const atLeast = rest.some(standsForOthers) ? 'at least ' : '';
  // A limit on connections throttles too, and is no client.
  const isOfClients = [first, ...rest].every(({ kind }) => kind === 'client-throttled');
  const what = noun === 'client' && !isOfClients ? 'finding' : noun;
  const more = others > 0 ? ` (and ${atLeast}${formatCount(others, `other ${what}`)})` : '';
  return say`${clause(first.sentence)}${more}`;
}

/** What must be said with an entry's sentence. */
const riders = (entry: Entry | undefined, withTimes = false): Words[] =>
  entry ? [...entry.notes, ...(entry.plain && !withTimes ? [] : [entry.when])] : [];

/** The sentence that answers the question, and what has to follow it. */
interface Opening {
  sentence: Words;
  /** Of the findings that it tells. */
  riders?: Words[];
  /** What cannot be told. */
  doubt?: Words | null;
}

/** Null where nothing was found. */
function found(slow: Entry[], throttled: Entry[], all: Conclusion): Opening | null {
  const [cause, client] = [lead(slow, 'cause'), lead(throttled, 'client')];
  const forWhom = all.name ? say` for ${all.name}` : '';
  const mayBe = throttled.every(({ possible }) => possible);
  const told = [slow[0], throttled[0]].filter((entry) => entry !== undefined);
  const ridersOf = (entry: Entry) => riders(entry, !all.live && !entry.ongoing);
  const withRiders = (sentence: Words) => ({ sentence, riders: told.flatMap(ridersOf) });
  if (cause && client) {
    const quotaIsWorse =
      !slow[0]?.outage && !mayBe && (throttled[0]?.delayMs ?? 0) > (slow[0]?.delayMs ?? Infinity);
    const [worse, lesser] = quotaIsWorse ? [client, cause] : [cause, client];
    const both = mayBe
      ? say`${IS} slow${forWhom}, and may ${verb('be', 'have been')} throttling it`
      : say`${IS} both slow and throttling`;
    // With two findings in one sentence, "it" would not say whose rider is whose.
    const ofEach = told.flatMap((entry) => {
      const own = ridersOf(entry);
      return own.length > 0 ? [say`${entry.title}: ${joined(own, ' ')}`] : [];
    });
    return { sentence: say`Kafka ${both}: ${worse}; and ${lesser}.`, riders: ofEach };
  }
  if (cause) return withRiders(say`Kafka ${IS} slow${forWhom}: ${cause}.`);
  if (!client) return null;
  const throttling = mayBe
    ? say`may ${verb('be', 'have been')} throttling ${all.name ? say`a client of ${all.name}` : 'it'}`
    : say`${IS} throttling`;
  if (!all.seesEnd) {
    return {
      ...withRiders(say`Kafka ${throttling}: ${client}.`),
      doubt: say`Whether the brokers ${verb('are', 'were')} fine too cannot be told.`,
    };
  }
  const notSlow =
    all.slow.length > 0 ? 'and no longer slow' : mayBe ? say`and ${IS} not slow` : 'not slow';
  return withRiders(say`Kafka ${throttling}, ${notSlow}: ${client}.`);
}

function nothingFound({ verdict, name, doubt, doubtAboutName, seesEnd }: Conclusion): Opening {
  const forWhom = name ? say` for ${name}` : '';
  if (verdict === 'healthy')
    return { sentence: say`Kafka ${IS} neither slow nor throttling${forWhom}.` };
  if (verdict === 'unknown')
    return { sentence: say`Cannot tell whether Kafka ${IS} slow or throttling${forWhom}.`, doubt };
  if (!seesEnd) return { sentence: 'Cannot tell how Kafka is now.' };
  return doubtAboutName
    ? { sentence: 'The brokers are fine now.', doubt: doubtAboutName }
    : { sentence: say`Kafka is fine${forWhom} now.` };
}

/** On a live view, what no longer holds. */
function earlier({ range, slow, throttled, own }: Conclusion): Opening[] {
  const groups = [
    [slow, 'cause'],
    [throttled, 'client'],
    [own, 'warning'],
  ] as const;
  return groups.flatMap(([entries, noun]) => {
    const over = entries.filter((entry) => !holds(entry));
    const [first] = over;
    if (!first) return [];
    const ago = formatDuration(range.to - first.lastSeenAt);
    const when = first.state === 'ended' ? `Until ${ago} ago` : `When last seen, ${ago} ago`;
    return { sentence: say`${when}, ${lead(over, noun) ?? ''}.`, riders: riders(first) };
  });
}

const sentencesOf = ({ sentence, riders = [], doubt }: Opening): Words[] => [
  sentence,
  ...riders,
  ...(doubt ? [doubt] : []),
];

const toldOf = (entries: Entry[], { live }: Conclusion) => (live ? entries.filter(holds) : entries);

const inItsTense = (words: Words, { live }: Conclusion) =>
  inTense(words, live ? 'present' : 'past');

function withMoment(opening: Words, { live, range, verdict }: Conclusion): Words {
  if (live || range.from !== range.to) return opening;
  return verdict === 'unknown'
    ? say`About ${time(range.to)}: ${opening}`
    : say`At ${time(range.to)}, ${opening}`;
}

const caveatsBeyond = (said: Words, { caveats }: Conclusion) =>
  caveats.filter((caveat) => !plainText(said).includes(plainText(caveat)));

/** A sentence for each kind, so that a failed disk does not hide behind a late consumer. */
function warn(entries: Entry[], ridersOf: (entry: Entry) => Words[]): Words[] {
  const kinds = [...groupBy(entries, ({ kind }) => kind).values()];
  const [told, rest] = [kinds.slice(0, WARNING_KINDS), kinds.slice(WARNING_KINDS).flat()];
  return told.map((alike, index) => {
    const some = index === told.length - 1 ? [...alike, ...rest] : alike;
    return joined([say`${lead(some, 'warning') ?? ''}.`, ...ridersOf(alike[0])], ' ');
  });
}

/** On a live view it leads with what holds now, and what has ended follows. Any other range is told in the past tense. */
export function summarise(all: Conclusion): Words {
  const { live } = all;
  const told = (entries: Entry[]) => toldOf(entries, all);
  const trouble = found(told(all.slow), told(all.throttled), all);
  const opening = inItsTense(joined(sentencesOf(trouble ?? nothingFound(all)), ' '), all);
  const own = warn(told(all.own), (entry) => riders(entry, !live && !entry.ongoing)).map(capital);
  // Slowness brings warnings of its own, which would bury it. A quota is no reason to leave any out.
  const others =
    told(all.slow).length > 0 ? [] : all.warnings.filter((entry) => !all.own.includes(entry));
  return joined(
    [
      ...(trouble ? [] : own),
      withMoment(opening, all),
      ...(trouble ? own : []),
      ...warn(others, ({ notes }) => notes).map(
        (one, index) => say`${index === 0 && !trouble ? 'However' : 'Also'}, ${one}`,
      ),
      ...(live ? earlier(all).flatMap(sentencesOf) : []),
      ...caveatsBeyond(opening, all),
    ],
    ' ',
  );
}

/** The asker's own come first. */
const warningsOf = (all: Conclusion): Entry[] => uniq([...toldOf(all.own, all), ...all.warnings]);

export const worstWarning = (all: Conclusion): Entry | undefined => warningsOf(all)[0];

/** For a view that lists the findings beside it, each with its own notes and times. */
export function inOneSentence(all: Conclusion): Pick<Answer, 'sentence' | 'qualifiers'> {
  const trouble = found(toldOf(all.slow, all), toldOf(all.throttled, all), all);
  const { sentence, doubt } = trouble ?? nothingFound(all);
  const [before] = all.live ? earlier(all) : [];
  const but = !trouble && (lead(warningsOf(all), 'warning') ?? (before && clause(before.sentence)));
  const whole = but ? say`${capital(clause(sentence))}, but ${but}.` : sentence;
  const doubts = doubt ? [inItsTense(doubt, all)] : [];
  return {
    sentence: withMoment(inItsTense(whole, all), all),
    qualifiers: [...doubts, ...caveatsBeyond(joined(doubts), all)],
  };
}

export function headline(all: Conclusion): string {
  const { verdict, live, slow, throttled } = all;
  const warning = worstWarning(all);
  const warned = warning && `Warning: ${plainText(clause(warning.title))}`;
  if (verdict === 'healthy') return warned ?? 'Healthy';
  if (verdict === 'unknown') return 'Cannot tell';
  const parts = (
    [
      [slow, 'slow'],
      [throttled, throttled.every(({ possible }) => possible) ? 'possibly throttled' : 'throttled'],
    ] as const
  ).filter(([entries]) => entries.length > 0);
  const stateOf = (entries: Entry[]) => {
    if (live && entries.some(holds)) return 'now';
    return live && entries.some(isLost) ? 'lost' : 'past';
  };
  const phrases = (was: string) =>
    (['now', 'lost', 'past'] as const).flatMap((state) => {
      const what = parts
        .filter(([entries]) => stateOf(entries) === state)
        .map(([, word]) => word)
        .join(' and ');
      return what ? { now: what, lost: `${what} when last seen`, past: was + what }[state] : [];
    });
  // What holds now must not hide behind what has ended.
  if (warned && live && ![...slow, ...throttled].some(holds))
    return `${warned}; requests were ${phrases('').join(', and ')}`;
  return phrases('was ')
    .join(', and ')
    .replace(/^./, (first) => first.toUpperCase());
}
