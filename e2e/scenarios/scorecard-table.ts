import { readFile, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import type { Score } from './score-answers';

const PAGE = fileURLToPath(new URL('../../docs/contributing/scorecard.md', import.meta.url));
const COLUMNS = ['Scenario', 'Names', 'Verdict', 'Cause', 'Broker', 'Seconds to detect', 'Result'];

function row({ truth, last, secondsToDetect, misses }: Score): string[] {
  const [lead] = last.findings;
  const causes = last.findings
    .slice(0, truth.expected.alongside ? 2 : 1)
    .map(({ kind, severity }) => (severity === 'info' ? `\`${kind}\` (info)` : `\`${kind}\``));
  const pass = truth.expected.cause ? 'right' : 'quiet';
  const shortened = Object.entries(truth.thresholds ?? {}).map(
    ([key, value]) => `\`${key}: ${value}\``,
  );
  return [
    shortened.length > 0 ? `${truth.name}, with ${shortened.join(', ')}` : truth.name,
    truth.dialect,
    `\`${last.verdict}\``,
    causes.join(', '),
    String(lead?.subject.broker ?? ''),
    String(secondsToDetect ?? ''),
    misses.length > 0 ? `**missed**: ${misses.join('; ')}` : pass,
  ];
}

function headline(scores: Score[]): string {
  const passed = (some: Score[]) =>
    `${some.filter(({ misses }) => misses.length === 0).length} of ${some.length}`;
  const faults = scores.filter(({ truth }) => truth.expected.cause);
  const harmless = scores.filter(({ truth }) => !truth.expected.cause);
  const seconds = faults.flatMap(({ secondsToDetect }) => secondsToDetect ?? []);
  const slowest =
    seconds.length > 0 ? ` The slowest detection took ${Math.max(...seconds)} s.` : '';
  return `${passed(faults)} faults are named rightly and in time, and ${passed(harmless)} harmless cases stay quiet.${slowest}`;
}

/** Markdown: faults first, then harmless cases, each by name. */
export function scorecardTable(scores: Score[]): Promise<string> {
  const order = ({ truth }: Score) => `${truth.expected.cause ? 0 : 1}${truth.name}`;
  const sorted = scores.toSorted((a, b) => order(a).localeCompare(order(b)));
  const rows = [COLUMNS, COLUMNS.map(() => '---'), ...sorted.map(row)];
  const table = rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  return format(`${headline(scores)}\n\n${table}\n`, { parser: 'markdown' });
}

/** Replaces what stands between the comments that name `part`. */
export async function writeScorecard(table: string, part = 'results'): Promise<void> {
  const generated = new RegExp(`(?<=<!-- ${part} -->)[^]*(?=<!-- end of ${part} -->)`);
  const page = (await readFile(PAGE, 'utf8')).replace(generated, () => `\n\n${table}\n`);
  await writeFile(PAGE, await format(page, { ...(await resolveConfig(PAGE)), filepath: PAGE }));
}
