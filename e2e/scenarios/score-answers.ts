import { isMatch } from 'es-toolkit/compat';
import { isAdvisory } from '@/lib/causes/causes';
import type { Finding } from '@/lib/model/finding';
import type { Verdict } from '@/lib/model/triage';
import type { Expectation, ExpectedFinding, ScenarioTruth } from './scenario';

const MAX_SECONDS_TO_DETECT = 30;

type NamedFinding = Pick<Finding, 'kind' | 'severity' | 'subject'> & {
  facts?: unknown;
  /** Its summary, advice and commands. */
  text?: string;
};

/** What triage said after one poll. */
export interface Answer {
  at: number;
  verdict: Verdict;
  findings: NamedFinding[];
}

export interface Score {
  truth: ScenarioTruth;
  last: Answer;
  /** Null for a harmless case, and for a fault that was missed. */
  secondsToDetect: number | null;
  /** Empty if all is right. */
  misses: string[];
}

function matches(finding: NamedFinding, expected: ExpectedFinding): boolean {
  const { kind, facts, says = [], ...subject } = expected;
  return (
    finding.kind === kind &&
    isMatch(finding.subject, subject) &&
    (!facts || isMatch(finding.facts ?? {}, facts)) &&
    says.every((part) => finding.text?.includes(part))
  );
}

/** Advisories count only where one of them is expected. */
export function withoutAdvisories(answer: Answer, { cause, alongside }: Expectation): Answer {
  const counts = ({ kind }: NamedFinding) =>
    !isAdvisory(kind) || kind === cause?.kind || kind === alongside?.kind;
  return { ...answer, findings: answer.findings.filter(counts) };
}

function isRight({ verdict, findings }: Answer, expected: Expectation): boolean {
  const { cause, alongside } = expected;
  // Of two faults, the one that delays more comes first.
  const wanted = [cause, alongside].filter((one) => one != null);
  const leading = findings.slice(0, wanted.length);
  return (
    verdict === expected.verdict &&
    wanted.every((one) => leading.some((finding) => matches(finding, one)))
  );
}

export function isQuiet({ verdict, findings }: Answer): boolean {
  return (
    (verdict === 'healthy' || verdict === 'unknown') &&
    findings.every(({ severity }) => severity === 'info')
  );
}

function inWords({ verdict, findings }: Answer): string {
  const named = findings.map(({ kind, subject }) =>
    subject.broker === undefined ? kind : `${kind} on ${subject.broker}`,
  );
  return named.length > 0 ? `${verdict} (${named.join(', ')})` : verdict;
}

export function scoreAnswers(truth: ScenarioTruth, given: Answer[]): Score {
  const { expected, startedAt, showedAt, withinSeconds = MAX_SECONDS_TO_DETECT } = truth;
  const answers = given.map((answer) => withoutAdvisories(answer, expected));
  const last = answers.at(-1);
  if (!last) throw new Error(`The recording of ${truth.name} has no polls.`);
  const misses: string[] = [];

  const calm = expected.cause ? answers.filter(({ at }) => at < startedAt) : answers;
  const alarm = calm.find((answer) => !isQuiet(answer));
  if (alarm) misses.push(`false alarm at poll ${answers.indexOf(alarm)}: ${inWords(alarm)}`);
  const shown = new Set(given.flatMap(({ findings }) => findings.map(({ kind }) => kind)));
  for (const kind of expected.never ?? []) if (shown.has(kind)) misses.push(`shows ${kind}`);
  if (!isRight(last, expected)) misses.push(`ends on ${inWords(last)}`);

  // An answer that came and went again was not yet a detection.
  const lastWrong = answers.findLastIndex((answer) => !isRight(answer, expected));
  const settled = expected.cause ? answers[lastWrong + 1] : undefined;
  const secondsToDetect = settled ? Math.max(0, Math.ceil((settled.at - showedAt) / 1000)) : null;
  if (secondsToDetect !== null && secondsToDetect > withinSeconds) {
    misses.push(`found only after ${secondsToDetect} s`);
  }
  return { truth, last, secondsToDetect, misses };
}
