import { hash } from 'node:crypto';
import { titleOf } from '@/lib/causes/alert-kinds';
import { stageOf, type AlertMessage, type Message, type SummaryMessage } from '@/lib/model/alert';
import type { Evidence } from '@/lib/model/finding';
import { evidenceText } from '@/lib/text/plain-text';
import { formatDuration, formatUtc } from '@/lib/model/units';

/** Line breaks and other controls, and the marks that reverse the direction of text. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu;

/** Outside text, such as a client id, cannot start a line or a header of its own. */
export const oneLine = (text: string): string =>
  text.replace(UNPRINTABLE, ' ').replace(/\p{Cs}/gu, '\ufffd');

/**
 * At most `most` bytes once encoded, which is within the limit however a service counts
 * characters. It never cuts through a character or an escape.
 */
export function fit(text: string, most: number, encode = (character: string) => character): string {
  const ELLIPSIS_BYTES = 3;
  let [whole, shortened, bytes] = ['', '', 0];
  for (const character of text) {
    const piece = encode(character);
    bytes += Buffer.byteLength(piece);
    if (bytes > most) return `${shortened}…`;
    whole += piece;
    if (bytes <= most - ELLIPSIS_BYTES) shortened = whole;
  }
  return whole;
}

export const iso = (time: number): string => new Date(time).toISOString();

/** The same for a message however often it is sent. `stage` picks another of the same key. */
export const messageId = (message: Message, stage = stageOf(message)): string =>
  hash('sha256', JSON.stringify([message.cluster, message.key, stage])).slice(0, 32);

export function headline(message: Message): string {
  const team = 'team' in message && message.team ? ` (team ${message.team})` : '';
  const about = `${titleOf(message)} on ${message.cluster}${team}`;
  if (!('finding' in message)) return about;
  if (message.unwatched) return `[no longer watched] ${about}`;
  if (stageOf(message) === 'raised') return `[now ${message.finding.severity}] ${about}`;
  return `[${message.step === 'resolved' ? 'resolved' : message.finding.severity}] ${about}`;
}

export function period({ finding: { since, until, when }, unwatched }: AlertMessage): string {
  if (when) return when;
  return until === null || unwatched
    ? `Since ${formatUtc(since)}.`
    : `From ${formatUtc(since)} to ${formatUtc(until)} (${formatDuration(until - since)}).`;
}

export const verdictLine = ({ step, verdict, verdictSummary }: AlertMessage): string =>
  oneLine(`Verdict${step === 'resolved' ? ' now' : ''}: ${verdict}. ${verdictSummary}`);

export const evidenceLine = (evidence: Evidence): string => oneLine(evidenceText(evidence));

/** A command that was shortened or changed would do something else, so it comes whole or not at all. */
export function adviceLines(
  { step, finding }: AlertMessage,
  most: number,
  encode = (text: string) => text,
): string[] {
  return (step === 'firing' ? finding.advice : []).map(({ text, command, language }) => {
    const lines = language === 'hcl' ? command?.split('\n') : [command ?? ''];
    const code =
      command && command === lines?.map(oneLine).join('\n') ? `\n${encode(command)}` : '';
    const whole = Buffer.byteLength(code) <= most / 2 ? code : '';
    return fit(oneLine(text), most - Buffer.byteLength(whole), encode) + whole;
  });
}

export const missedLines = ({ incidents }: SummaryMessage): string[] =>
  incidents.map((one) =>
    oneLine(`[${one.finding.severity}] ${one.finding.summary} ${period(one)}`),
  );

export const linkText = (message: Message): string =>
  message.path.includes('/incidents/') ? 'Open the incident' : 'Open Brakelight';
