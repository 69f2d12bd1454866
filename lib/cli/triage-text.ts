import { z } from 'zod';
import type { TriageOutput } from '@/lib/config/triage-request';
import { evidenceText } from '@/lib/text/plain-text';
import { oneLine, print } from './terminal';

/** What is printed of the API's reply. The rest is kept for `--json`. */
export const triageReply = z.looseObject({
  verdict: z.string(),
  summary: z.string(),
  findings: z.array(
    z.looseObject({
      kind: z.string(),
      severity: z.string(),
      when: z.string(),
      summary: z.string(),
      evidence: z.array(
        z.looseObject({
          label: z.string(),
          observed: z.string(),
          threshold: z.string().optional(),
        }),
      ),
      advice: z.array(
        z.looseObject({
          text: z.string(),
          command: z.string().nullish(),
          undo: z.string().nullish(),
        }),
      ),
    }),
  ),
  blindSpots: z.array(z.looseObject({ summary: z.string() })),
});

type TriageReply = z.output<typeof triageReply>;

const codeLines = (code: string) => code.split('\n').map((line) => `      ${line}`);

function findingLines(finding: TriageReply['findings'][number]): string[] {
  return [
    '',
    `[${finding.severity}] ${finding.kind}`,
    `  ${finding.summary}`,
    `  ${finding.when}`,
    ...finding.evidence.map((evidence) => `    ${evidenceText(evidence)}`),
    ...finding.advice.flatMap(({ text, command, undo }) => [
      `  - ${text}`,
      ...(command ? codeLines(command) : []),
      ...(undo ? ['    To undo:', ...codeLines(undo)] : []),
    ]),
  ];
}

export function formatTriage(cluster: string, triage: TriageReply): string {
  const blindSpots = triage.blindSpots.map(({ summary }) => `  - ${summary}`);
  return [
    `${cluster}: ${triage.verdict}`,
    triage.summary,
    ...triage.findings.flatMap(findingLines),
    ...(blindSpots.length ? ['', 'Could not be checked:', ...blindSpots] : []),
  ]
    .map(oneLine)
    .join('\n');
}

/** Returns the exit code. */
export function printTriage(
  replies: (TriageReply & { cluster: string })[],
  { json, exitCode }: TriageOutput,
): number {
  const texts = replies.map((one) => (json ? JSON.stringify(one) : formatTriage(one.cluster, one)));
  print(texts.join(json ? '\n' : '\n\n'));
  return exitCode && replies.some(({ verdict }) => verdict !== 'healthy') ? 1 : 0;
}
