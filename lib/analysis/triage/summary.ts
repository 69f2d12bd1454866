import type { TimeRange } from '@/lib/model/time-range';
import type { Verdict } from '@/lib/model/triage';
import { formatCount, formatDuration } from '@/lib/model/units';
import { OTHER_CLIENTS_KEY } from '../rules/client-throttled';
import { byUrgency, inItsTense, type InRange } from './reported-findings';
import type { Sight } from './sight';

export interface Answer {
  verdict: Verdict;
  /** Of the client, user or topic that was asked about. */
  name: string | null;
  range: TimeRange;
  sight: Sight;
  /** Why the verdict cannot be `healthy`; null if it can. */
  doubt: string | null;
  /** Set where it is not known who was meant, or whether a throttled series includes them. */
  doubtAboutName: string | null;
  /** What makes the verdict, by root cause. */
  slow: InRange[];
  throttled: InRange[];
  /** What holds beside the verdict, such as a risk to durability. */
  warnings: InRange[];
}

const clause = (sentence: string) =>
  (/^[A-Z]{2}/.test(sentence)
    ? sentence
    : sentence.charAt(0).toLowerCase() + sentence.slice(1)
  ).replace(/\.$/, '');

/** A client that two quotas throttle is still one. */
const identityOf = ({ key, quotaType, subject }: InRange) =>
  quotaType ? JSON.stringify([subject.user, subject.clientId]) : key;

/** The most urgent one, and how many others there are. */
function lead(findings: InRange[], noun: string): string | null {
  const [first] = findings.toSorted(byUrgency);
  if (!first) return null;
  const others = new Set(findings.map(identityOf)).size - 1;
  const atLeast = findings.some(({ key }) => key === OTHER_CLIENTS_KEY) ? 'at least ' : '';
  const rest = others > 0 ? ` (and ${atLeast}${formatCount(others, `other ${noun}`)})` : '';
  return clause(inItsTense(first)) + rest;
}

function present(answer: Answer): string {
  const { name, sight, doubt } = answer;
  const slow = lead(
    answer.slow.filter(({ ongoing }) => ongoing),
    'cause',
  );
  const throttled = lead(
    answer.throttled.filter(({ ongoing }) => ongoing),
    'client',
  );
  const forWhom = name ? ` for ${name}` : '';
  if (slow && throttled) return `Kafka is both slow and throttling: ${slow}; and ${throttled}.`;
  if (slow) return `Kafka is slow${forWhom}: ${slow}.`;
  if (throttled) {
    return sight.seesEnd
      ? `Kafka is throttling, ${answer.slow.length > 0 ? 'and no longer' : 'not'} slow: ${throttled}.`
      : `Kafka is throttling: ${throttled}. Whether the brokers are fine too cannot be told.`;
  }
  if (answer.verdict === 'healthy') {
    const seen =
      sight.seenMs === null
        ? ''
        : `, going by the ${formatDuration(sight.seenMs)} that could be measured`;
    return `Kafka is neither slow nor throttling${forWhom}${seen}.`;
  }
  if (answer.verdict === 'unknown') {
    return `Cannot tell whether Kafka is slow or throttling${forWhom}. ${doubt}`;
  }
  const when = sight.live ? 'now' : 'at the end of this range';
  if (!sight.seesEnd) return `Cannot tell how Kafka is ${when}.`;
  return answer.doubtAboutName
    ? `The brokers are fine ${when}. ${answer.doubtAboutName}`
    : `Kafka is fine${forWhom} ${when}.`;
}

function past({ range, sight, ...answer }: Answer): string[] {
  const groups = [
    [answer.slow, 'cause'],
    [answer.throttled, 'client'],
  ] as const;
  return groups.flatMap(([findings, noun]) => {
    const holding = new Set(findings.filter(({ ongoing }) => ongoing).map(({ key }) => key));
    const over = findings.filter(({ key }) => !holding.has(key));
    const [first] = over.toSorted(byUrgency);
    if (!first) return [];
    const ago = formatDuration(range.to - first.lastHeldAt);
    const when = `${first.until === null ? 'When last seen,' : 'Until'} ${ago} ${sight.live ? 'ago' : 'before the end of this range'}`;
    return `${when}, ${lead(over, noun)}.`;
  });
}

/** Leads with what holds at the end of the range; what has ended follows in the past tense. */
export function summarise(answer: Answer): string {
  const holding = [...answer.slow, ...answer.throttled].some(({ ongoing }) => ongoing);
  const warning = holding ? null : lead(answer.warnings, 'warning');
  return [present(answer), ...(warning ? [`However, ${warning}.`] : []), ...past(answer)].join(' ');
}
